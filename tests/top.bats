# `top`, on a pseudo-terminal and in batch mode. Steps wait for what they expect, so none is timed.
load helpers/common

# The emulator lacks some of what an xterm can do.
export TERM=linux

setup_file() {
	build_workload chain chain.c
	build_workload moods moods.c
	cd "$BATS_FILE_TMPDIR" || return
	record -F 4000 -e page-faults:u -o chain.data ./chain 150
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	DATA=$BATS_FILE_TMPDIR/chain.data
	MOODS=("$BATS_FILE_TMPDIR/moods" storm)
}

operate() {
	"$ROOT/tests/tools/operate" "$@"
}

# percent FUNCTION MEMBER: from report's JSON in $output, as the screen rounds it.
percent() {
	printf '%.2f%%' "$(jq --arg name "$1" ".events[0] | .total as \$all |
		.rows[] | select(.function == \$name) | 100 * .$2 / \$all" <<<"$output")"
}

@test "callers whose shares overlap are said to" {
	build_workload wander wander.c
	record -o wander.data "$BATS_FILE_TMPDIR/wander" 200 20
	operate armprof top --input wander.data <<-END
		expect left
		key / l e f t Enter c
		expect Callers of left
		expect recursive: shares overlap
		key q
		exit 0
	END
}

@test "a recording's figures are report's, and the walk leads to a caller and to a line" {
	report -i "$DATA" -s function --children
	operate armprof top --input "$DATA" <<-END
		selected $(percent leaf inclusive) +$(percent leaf self) .* leaf
		key c
		expect Callers of leaf
		selected heavy
		expect heavy\n.*light
		key Enter
		expect Callers of heavy: $(percent heavy inclusive) inclusive, $(percent heavy self) self
		selected outer
		key e
		expect Callees of outer
		expect heavy\n.*light
		key Left l
		selected chain.c:$(line_of chain.c 'heavy(n);') .* outer
		key Left Left Left a Tab
		selected chain.c:($(line_of chain.c 'i < n')|$(line_of chain.c 1664525)) +(for|x = x)
		key q
		exit 0
	END
}

@test "search, the flame graph, the heat map, and the choice of key, thread and event" {
	operate armprof top --input "$DATA" <<-'END'
		key / LIG Enter
		absent leaf
		key g
		expect self: light in chain
		expect heavy .*light
		key Left Down
		expect ^[67][0-9.]+% inclusive, [67][0-9.]+% self: leaf
		key Up Enter
		absent light
		key g Escape m
		expect 32 cards of 512 B
		key m s / module Enter Enter
		expect Module +Path
		key t Enter
		expect ^Only tid [0-9]+ \(chain\)
		key Left Tab
		expect ^[0-9]+ samples of page-faults:u
		key q
		exit 0
	END
}

@test "a change of hot function is followed, can be frozen and saved, and stays in the totals" {
	operate armprof top -e cpu-clock:u --interval 100ms "${MOODS[@]}" <<-'END'
		selected ▇.* calm
		key f
		expect frozen
		run touch storm
		key w
		expect samples in .* are in armprof.*data
		selected calm
		key f
		selected stormy
		absent calm
		key z
		expect : all .*\n(.*\n)*.* calm
		run rm storm
		expect ended with status 3
		absent the storm is over
		key q
		exit 3
		expect the storm is over
	END
	report -i armprof*.data -s function
	assert_json 'any(.events[0].rows[]; .function == "calm" and .samples > 0)'
}

@test "a vt100 without a size or terminfo gets 80 by 24 in plain ASCII, and only what changes" {
	echo leak:new_prescr >leaks # libtinfo's own, when a terminal is unknown
	export LSAN_OPTIONS=suppressions=$PWD/leaks:print_suppressions=0
	run -0 operate --serial --log log env TERM=vt100-unheard-of LC_ALL=C armprof top --input "$DATA" <<-'END'
		expect \A(.*\n){23}q quit
		print
		sent
		key Down
		selected ^(?!.* leaf)
		print
		sent
		key Up
		selected leaf
		key g
		expect ^\[main +\]$
		key q
		exit 0
	END
	assert [ "${lines[-1]}" -lt 400 ]
	run -1 env LC_ALL=C grep -aP '[\x80-\xff]|\x1b\[3[0-9]m' log
}

@test "the built-in terminal description is that of its source" {
	TERMINFO=$PWD tic "$ROOT/lib/ui/plain.terminfo"
	assert_equal "$(sed -n '/plain_terminal\[\] =/,/;/p' "$ROOT/lib/ui/screen.c" | grep -o '".*"' | tr -d '"\n')" \
		"$(TERMINFO=$PWD infocmp -Q2 -0 -q armprof)"
}

@test "it follows a resize, and puts the terminal back after a signal or an error" {
	local signal
	for signal in TERM SEGV; do
		operate bash -c 'ulimit -c 0; ASAN_OPTIONS+=:handle_segv=0 exec "$@"' - armprof top --input "$DATA" <<-END
			expect \A(.*\n){23}q quit
			resize 100 30
			expect \A(.*\n){29}q quit
			run kill -$signal \$1
			exit $((128 + $(kill -l $signal)))
		END
	done
	operate armprof top -e cpu-clock:u --interval 100ms "${MOODS[@]}" <<-'END'
		expect calm
		key Ctrl-C
		exit 130
	END
	operate armprof top -e cpu-clock:u ./absent <<-'END'
		exit 127
		expect cannot run './absent'
	END
}

@test "names stay text" {
	local name=$'a\e]0;b\a\xff'
	cp "$BATS_FILE_TMPDIR/chain" "$name"
	record "./$name" 20
	operate --log log armprof top --input armprof.data <<-'END'
		expect a\\x1b\]0;b\\x07\\xff +leaf
		key t Enter g
		expect ^Only tid [0-9]+ \(a\\x1b\]0;b\\x07\\xff\)
		expect leaf in a\\x1b
		key q
		exit 0
	END
	run -1 grep -aF $'\e]0;b' log
}

@test "without a terminal it prints a table for each interval, as text or as a line of JSON" {
	run -0 --separate-stderr armprof top -e cpu-clock:u --interval 100ms --iterations 3 "${MOODS[@]}"
	assert_equal "$(grep -c '^cpu-clock:u' <<<"$output")" 3
	run -0 --separate-stderr armprof top -e cpu-clock:u --interval 100ms --format json -s function \
		-o all.data "$BATS_FILE_TMPDIR/chain" 300
	assert_equal "$(jq -r .iteration <<<"$output")" "$(seq "${#lines[@]}")"
	assert_json -s '[.[].events[0].rows[]] | def sum(f): map(select(.function == f).inclusive) | add;
		sum("heavy") / sum("light") | . > 2 and . < 4.5'
	assert [ ! -e all.data ]
}

@test "a recording in batch mode gives report's rows" {
	report -i "$DATA" -s function --children --event cpu-clock:u
	local rows
	rows=$(jq -c '.events[].rows' <<<"$output")
	run -0 armprof top --input "$DATA" -s function --children --event cpu-clock:u --format json
	assert_equal "$(jq -c '.events[].rows' <<<"$output")" "$rows"
}

@test "without a target, an ordinary user's own processes are watched" {
	"${MOODS[@]}" 3>&- &
	local pid=$! table
	table=$(armprof top -e cpu-clock:u --interval 100ms --duration 60 --format json -s pid | grep -m1 "\"pid\": *${pid}[,}]") || true
	kill $pid
	output=$table assert_json '.command | IN("your processes", "all CPUs")'
}

@test "options that cannot apply are refused by name" {
	run -125 armprof top -i "$DATA"
	assert_output --partial "invalid option -- 'i'"
	run -125 armprof top --input "$DATA" -F 99
	assert_output --partial '--freq=99 is for a live run'
	run -125 armprof top --time +1s, true
	assert_output --partial 'need a recording'
	run -125 armprof top --call-graph dwarf true
	assert_output --partial 'give auto'
	run -2 armprof top --input absent.data
	assert_output --partial absent.data
}
