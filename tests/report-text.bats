#!/usr/bin/env bats
# The report on a terminal and in a pipe, and with names that are not plain.

load helpers/common

ODD=$'=a, "b";\n\e[31m<i>\xff'
LONG=_ZN7project6detail9ContainerISt6vectorIiSaIiEES2_IS4_SaIS4_EEE18insert_all_at_onceERKS4_RKS6_

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload touch time_and_faults.c gcc -O2 -g -DSTEADY_PAGES=2000
	objcopy --redefine-sym "take_faults=$LONG" touch long
	objcopy --redefine-sym "take_faults=$ODD" touch "$ODD"
	armprof record -q -e page-faults:u -c 1 -o long.data ./long 0 3000
	armprof record -q -e page-faults:u -c 1 -o odd.data "./$ODD" -n "$ODD" 0 3000
	armprof record -q --native-only -o python.data /usr/bin/python3 "$WORKLOADS/interpret.py" 3
}

# on_terminal COLUMNS ROWS NAME [OPTION...]
on_terminal() {
	TERM=xterm SHELL=/bin/sh script -qec \
		"stty cols $1 rows $2 -onlcr; armprof report -i '$BATS_FILE_TMPDIR/$3.data' ${*:4}" /dev/null </dev/null
}

@test "the default report fits 24 lines of 80, and uses a larger terminal" {
	export NO_COLOR=1 PAGER='echo paged'
	run -0 on_terminal 80 24 python
	assert_between "$(wc -l <<<"$output")" 18 23
	assert_between "$(wc -L <<<"$output")" 60 80
	assert_line -n 0 --regexp '^/usr/bin/python3 .* on CPU'
	assert_line --partial '% whole'
	assert_line --regexp '^ *Self +Total +Function \((9|1[0-9]) of '
	assert_line --regexp '^Hottest program counters \([4-9] of '
	assert_line --regexp '^Percent +Samples +Address +Module .*Start +Function$'
	assert_line --partial 'More: '
	run -0 on_terminal 200 50 python
	assert_between "$(wc -l <<<"$output")" 40 49
}

@test "a long C++ name is short, also in a pipe, and whole with --full-names" {
	NO_COLOR=1 run -0 on_terminal 80 24 long --module long
	assert_between "$(wc -L <<<"$output")" 60 80
	assert_line --regexp ' 3,000 +0x[0-9a-f]+ +long +[.a-z_]+faults.c:[0-9]+ +0x[0-9a-f]+ +\.\.insert_all_at_once\+0x[0-9a-f]+$'
	run -0 armprof report -i "$BATS_FILE_TMPDIR/long.data"
	assert_line --regexp '^Percent +Samples +Address +Module +Source .*Start +Function$'
	assert_line --partial '  project::detail::Container::insert_all_at_once+0x'
	assert_between "$(wc -l <<<"$output")" 18 24
	run -0 armprof report -i "$BATS_FILE_TMPDIR/long.data" --full-names
	assert_line --partial "  $(c++filt "$LONG")+0x"
	run -0 armprof report -i "$BATS_FILE_TMPDIR/long.data" -s symbol --full-names
	assert_line --partial "  $(c++filt "$LONG")"
	run -0 armprof report -i "$BATS_FILE_TMPDIR/long.data" -s symbol --no-demangle
	assert_line --partial "  $LONG"
}

@test "colour appears only on a terminal, and NO_COLOR is honoured" {
	run -0 on_terminal 80 24 long
	assert_output --partial $'\e[31m'
	NO_COLOR=1 run -0 on_terminal 80 24 long
	refute_output --partial $'\e'
	run -0 armprof report -i "$BATS_FILE_TMPDIR/long.data"
	refute_output --partial $'\e'
}

@test "the pager gets only what outgrows a terminal" {
	export PAGER='sed s/^/paged:/' NO_COLOR=1
	run -0 on_terminal 80 24 python -s symbol
	assert_line -n 0 --regexp '^paged:/usr/bin/python3'
	run -0 on_terminal 80 24 python -s symbol --top 3
	refute_output --partial paged:
	run -0 armprof report -i "$BATS_FILE_TMPDIR/python.data" -s symbol
	refute_output --partial paged:
	PAGER=true run -0 on_terminal 80 24 python --tree callee --percent-limit 0
	refute_output
	PAGER=no-such-pager run -2 on_terminal 80 24 python -s symbol
	assert_output --partial 'correct PAGER'
}

@test "numbers keep their form in a locale that writes them otherwise" {
	localedef -i de_DE -f ISO-8859-1 "$PWD/de_DE"
	local german=(env LOCPATH="$PWD" LC_ALL=de_DE) data=$BATS_FILE_TMPDIR/long.data
	assert_equal "$("${german[@]}" printf "%'.1f" 3000)" 3.000,0
	run -0 "${german[@]}" armprof report -i "$data" -s symbol
	assert_line --regexp '^ *[0-9]+\.[0-9]{2}% +3,000 '
	run -0 --separate-stderr "${german[@]}" armprof report -i "$data" --format json
	assert_json '.events[0].rows[0].percent | . > 58 and . < 60'
}

@test "odd names stay text on the screen" {
	local data=$BATS_FILE_TMPDIR/odd.data view
	for view in report 'report -s comm,module' 'report --tree caller' 'report --heat' "diff -i $data"; do
		read -ra view <<<"$view"
		run -0 armprof "${view[@]}" -i "$data"
		assert_output --partial '=a, "b";\x0a\x1b[31m'
		refute_output --partial $'\e'
		refute_output --partial $'\xff'
	done
}

@test "odd names stay text in JSON, and are no formula in CSV" {
	local data=$BATS_FILE_TMPDIR/odd.data command
	for command in report "diff -i $data"; do
		read -ra command <<<"$command"
		run -0 armprof "${command[@]}" -i "$data" --symbol "$ODD" --format json
		assert_json '.events[0].rows[0] | .symbol == .module and .symbol == "=a, \"b\";\n\u001b[31m<i>\\xff"'
		armprof "${command[@]}" -i "$data" --symbol "$ODD" --format csv >out.csv
		run -0 /usr/bin/python3 -c 'import csv; print(*(row["symbol"] for row in csv.DictReader(open("out.csv"))))'
		assert_output \''=a, "b";\x0a\x1b[31m<i>\xff'
	done
}

# into_head SIGPIPE-ACTION OPTION...
into_head() {
	# shellcheck disable=SC2064 # the action is the argument
	trap "$1" PIPE
	armprof report -i "$BATS_FILE_TMPDIR/python.data" --tree callee --percent-limit 0 "${@:2}" | head -n 1
}

@test "a reader that has had enough is no error" {
	local action format
	for action in - ''; do
		for format in text json; do
			run -0 --separate-stderr into_head "$action" --no-inline --format "$format"
			assert_equal "${#lines[@]}" 1
			refute_stderr
		done
	done
}

to_full_disk() {
	"$@" >/dev/full
}

@test "a full disk is an error" {
	local data=$BATS_FILE_TMPDIR/long.data format
	for format in text csv json; do
		run -2 to_full_disk armprof report -i "$data" -s pc --format "$format"
		assert_output --partial 'No space left on device'
		run -2 to_full_disk armprof diff "$data" "$data" --format "$format"
		assert_output --partial 'No space left on device'
	done
}

@test "a report without samples says why" {
	armprof record -q -e cpu-clock -F 5 sleep 0.3
	run -0 armprof report
	assert_output --partial 'no samples of cpu-clock: the target slept'
	assert_output --partial '[few-samples]'
}

@test "a recording without call chains says so" {
	armprof record -q -e page-faults:u -c 1 --call-graph none "$BATS_FILE_TMPDIR/touch" 0 100
	run -0 armprof report --children
	assert_output --regexp 'recorded[[:space:]]+without[[:space:]]+call[[:space:]]+chains'
}

@test "stacks that were cut short are reported with the remedy" {
	armprof record -q -e page-faults:u -c 1 --max-stack 2 "$BATS_FILE_TMPDIR/touch" 0 1000
	run -0 armprof report --format json
	assert_json '.events[0].stacks | .truncated >= 3000 and .most_truncated_in == "touch"'
	assert_json '.warnings[] | select(.code == "truncated-stacks") | .message | test("touch.*--max-stack")'
	run -0 armprof report --tree caller
	assert_line --regexp '% +\[truncated\]$'
}
