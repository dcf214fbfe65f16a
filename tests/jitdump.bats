#!/usr/bin/env bats
# JIT code that its runtime describes in jit-PID.dump.

load helpers/common
load helpers/names

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload dumper jit/dumper.c gcc -O2 -g -fomit-frame-pointer
	armprof record -q -e cpu-clock:u -m 32M ./dumper
	rm jit-*.dump
}

setup() {
	cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR/armprof.data" .
}

@test "a reused address has the one name of each moment, and moved code keeps its name" {
	report --children -s symbol
	assert_json '[.events[0].rows[] | select(.module == "[jit]") | .symbol] | sort == ["first", "second"]'
	assert_row '.symbol == "first" and .inclusive_percent > 22 and .inclusive_percent < 28'
	assert_row '.symbol == "second" and .inclusive_percent > 72 and .inclusive_percent < 78'
	refute_name_warnings
	report -s module
	assert_json '[.events[0].rows[] | select(.module == "[jit]")] | length == 1'
}

@test "its stacks are whole without frame pointers, after the process has gone too" {
	run --separate-stderr armprof export --format folded --symbol first,second,helper
	assert_line --regexp ';main;run;second;helper [0-9]+$'
	run grep -Ev '^dumper;_start;.*;main;run;(first|second)(;helper)? [0-9]+$' <<<"$output"
	assert_output ''
}

@test "it has its source lines" {
	report_module '[jit]' -s line
	assert_json '[.events[0].rows[] | [.file, .line, .symbol]]
		== [["script.toy", 22, "second"], ["script.toy", 11, "first"]]'
}

@test "annotate shows the instructions of each place where a function was" {
	run --separate-stderr armprof annotate --full second
	assert_success
	assert_equal "$(grep -cE '\b(call|blr)\b' <<<"$output")" 2
	assert_output --partial script.toy:22
}

@test "with --redact it has names and stacks, but no code" {
	armprof record -q --redact -e cpu-clock:u -m 32M "$BATS_FILE_TMPDIR/dumper"
	run -0 --separate-stderr armprof export --format folded
	assert_line --regexp ';main;run;second;helper [0-9]+$'
	run -0 --separate-stderr armprof annotate --full second
	refute_output --regexp 'call|blr|script.toy'
}

@test "node's functions have their lines and instructions" {
	printf '%s\n' 'function crunch(n) {' '  let x = 1;' '  while (n--) x = (x * 31 + n) | 0;' \
		'  return x;' '}' 'const until = process.cpuUsage().user + 300000;' \
		'while (process.cpuUsage().user < until) crunch(5e6);' >crunch.js
	record node --perf-prof --no-logfile-per-isolate --logfile=/dev/null crunch.js
	report_module '[jit]' -s line
	assert_share 80 '.line == 3 and (.file | endswith("crunch.js"))'
	run --separate-stderr armprof annotate
	assert_output --partial 'while (n--) x ='
	assert_output --regexp 'mul|shl|lsl'
}
