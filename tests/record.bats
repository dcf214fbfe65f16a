# record: its options, its summary and the file that it writes.
# threads: the recorder drains, works and syncs at once
load helpers/record

setup_file() {
	build_workload chain chain.c
	export CHAIN=$BATS_FILE_TMPDIR/chain
}

@test "a recording is private, and the summary says what it holds and what to run next" {
	umask 0
	run --separate-stderr armprof record "$CHAIN" 100
	assert_success
	assert_output ''
	assert_stderr --regexp '[0-9]+ samples of (cycles|cpu-clock) in .*, 0 lost; .* in armprof.data'
	assert_stderr --partial 'next: armprof report'
	local said=${stderr% samples of*}
	assert_equal "$(stat -c %a armprof.data)" 600
	report
	assert_json ".events[0] | .samples == ${said##* } and .rows[0].symbol == \"leaf\""
}

@test "an ordinary run warns of nothing but a missing PMU or privilege" {
	armprof record -q "$CHAIN" 400
	report
	assert_json '[.warnings[].code] - ["event-fallback", "user-only"] == []'
}

@test "the workload's status is passed on and kept, and options end at its name" {
	run armprof record -q sh -c 'exit 7'
	assert_failure 7
	report
	assert_json '.exit_status == 7 and .command == "sh -c '\''exit 7'\''"'
	run armprof record -q sh -c 'kill -SEGV $$'
	assert_failure 139
}

@test "threads and children are followed" {
	armprof record -q sh -c "'$CHAIN' 60 & '$CHAIN' 60; wait"
	report -s pid --symbol leaf
	assert_json '.events[0].rows | length == 2'
}

@test "-F and -c set the period" {
	armprof record -q -e cpu-clock -F 2k "$CHAIN" 60
	report
	assert_json '.events[0] | .total / .samples == 500000'
	armprof record -q -e cpu-clock -c 250k "$CHAIN" 60
	report
	assert_json '.events[0] | .total / .samples == 250000'
}

@test "--max-stack keeps the innermost frames and marks the rest; none keeps the pc" {
	armprof record -q -e cpu-clock:u --max-stack 2 "$CHAIN" 60
	run --separate-stderr armprof export --format folded
	assert_line --regexp '^chain;\[truncated\];heavy;leaf '
	armprof record -q -e cpu-clock:u --call-graph none "$CHAIN" 60
	run --separate-stderr armprof export --format folded
	assert_line --regexp '^chain;leaf '
	refute_output --partial truncated
}

@test "--max-size ends the recording, complete, near that size" {
	run armprof record -F 5000 --max-size 16k "${SPIN[@]}"
	assert_success
	assert_output --partial 'reached --max-size'
	assert_between "$(stat -c %s armprof.data)" 14000 16384
	report
}

@test "dwarf says the data rate to expect" {
	run armprof record --call-graph dwarf,4k -F 1024 true
	assert_output --partial '4 MiB/s'
}

@test "a warning from the set-up comes before the workload's output, and once" {
	run armprof record -q -e cpu-clock:u -d echo started
	assert_line --index 0 --partial no-data-address
	assert_line --index 1 started
	assert_equal "${#lines[@]}" 2
}

@test "with standard error closed, no message gets into the recording" {
	mkfifo pipe
	cat pipe >copy 3>&- &
	armprof record -o pipe sh -c '[ ! -e /proc/self/fd/2 ]' 2>&-
	wait $!
	report -i copy
}

@test "-h is --help, and /dev/stdout is -" {
	run armprof record -h
	assert_success
	assert_output --partial -- --call-graph
	armprof record -q -o /dev/stdout echo hello | cat >streamed
	report -i streamed
}

@test "perf's spellings are accepted" {
	run armprof record -q -g -z -N -B -i --no-bpf-event -m 64 -F max true
	assert_success
}

@test "a wrong option names itself, starts nothing and exits 125" {
	local case
	for case in '-F fast' '-c 0' '--call-graph lbr' '--call-graph none,8k' '--call-graph fp,1M' \
		'--max-stack 0' '--max-size 1' '-m many' '-F 1 -c 1' '--wrong'; do
		# shellcheck disable=SC2086 # each case is several words
		run armprof record $case touch started
		assert_failure 125
		assert_output --partial -- "${case%% *}"
	done
	assert_equal "$(ls -A)" ''
}

@test "a terminal gets a progress line, unless -q is given" {
	run env TERM=xterm script -qec 'armprof record sleep 0.7' /dev/null
	assert_output --regexp '\[armprof [0-9.]+ s, [0-9]+ samples'
	run env TERM=xterm script -qec 'armprof record -q sleep 0.3' /dev/null
	refute_output --partial samples
}

@test "a workload that only sleeps gives a valid recording, and the report says why it is empty" {
	armprof record -q -e cpu-clock -F 1 sleep 0.1
	report
	assert_json '.events[0] | .samples == 0 and .rows == []'
	assert_warning few-samples
}

@test "a command that cannot start leaves the earlier recording; a good run keeps it as .old" {
	armprof record -q true
	cp armprof.data first
	run -127 armprof record no-such-program
	run -127 armprof record no-such-program
	run -126 armprof record ./first
	cmp first armprof.data
	assert_equal "$(ls -A)" $'armprof.data\nfirst'
	armprof record -q true
	cmp first armprof.data.old
	armprof record -q --no-backup true
	cmp first armprof.data.old
}

@test "-o - streams, sends the workload's output to standard error and refuses a terminal" {
	armprof record -o - sh -c "echo hello; '$CHAIN' 60" 2>log | cat >streamed
	assert_equal "$(ls -A)" $'log\nstreamed'
	grep -qx hello log
	report -i - <streamed
	assert_json '.events[0].rows[0].symbol == "leaf"'
	run script -qec 'armprof record -o - true' /dev/null
	assert_failure 125
	assert_output --partial 'is a terminal'
}

@test "a FIFO and /dev/null are written to, not replaced" {
	mkfifo pipe
	cat pipe >copy 3>&- &
	armprof record -q -o pipe true
	wait $!
	ln -s /dev/null null
	armprof record -q -o null true
	assert [ -p pipe ]
	assert [ -L null ]
	assert_equal "$(ls -A)" $'copy\nnull\npipe'
	report -i copy
}

@test "a symbolic link is followed only to a recording" {
	echo precious >notes
	ln -s notes armprof.data
	run armprof record touch started
	assert_failure 125
	assert_output --partial 'symbolic link'
	ln -s nowhere dangling
	run armprof record -o dangling touch started
	assert_failure 125
	assert_equal "$(ls -A; cat notes)" $'armprof.data\ndangling\nnotes\nprecious'

	armprof record -q -o elsewhere true
	ln -sf elsewhere armprof.data
	armprof record -q sleep 0
	assert [ -L armprof.data ]
	report -i elsewhere
	assert_json '.command == "sleep 0"'
}

@test "an output that cannot be written is refused before the workload starts" {
	local path
	for path in missing/file . /dev/full; do
		run armprof record -o "$path" touch started
		assert_failure 125
		assert_output --partial "$path"
	done
	assert_equal "$(ls -A)" ''
}

@test "a second recorder does not take the first one's path" {
	start_recorder "${SPIN[@]}"
	wait_until has_samples 1
	run armprof record true
	assert_failure 125
	assert_output --partial 'another armprof'
	touch stop
	finish_recorder
	report
	assert_json '.command | startswith("sh")'
}

@test "a recording holds no environment, and stack bytes only with dwarf" {
	local contents
	contents=$(tool chunk-contents)
	env -i SECRET=swordfish "$ARMPROF_PLAIN" record -q -o auto.data "$CHAIN" 30
	# Randomization can leave an absent page below the environment, and a copy stops there.
	env -i SECRET=swordfish "$ARMPROF_PLAIN" record -q -o dwarf.data --call-graph dwarf,64k \
		setarch -R "$CHAIN" 30
	"$contents" auto.data >auto
	"$contents" dwarf.data >dwarf
	grep -qa heavy auto
	run grep -ca swordfish auto
	assert_output 0
	grep -qa swordfish dwarf
}
