#!/usr/bin/env bats
# How many deep stacks are whole.
# alone: an ordinary user's reads fail where other threads wait for the CPU
# needs root: it changes user

load ../helpers/common
load ../helpers/stacks
load ../helpers/depth

AS_NOBODY=(setpriv --reuid=65534 --regid=65534 --clear-groups)

setup_file() {
	build_workload depths depths.c gcc -O2 -fomit-frame-pointer -pthread
	chmod a+x "$BATS_RUN_TMPDIR" "${BATS_FILE_TMPDIR%/*}" "$BATS_FILE_TMPDIR"
}

@test "95% of the stacks through 1 MiB of recursion are whole" {
	record -F 999 "$BATS_FILE_TMPDIR/depths" 512 1000000 1500
	assert_no_wrong_caller 512
	assert_between "$(whole_share)" 95 100
}

@test "the weights of the samples that are kept add up to the event's count" {
	record -F 999 "$BATS_FILE_TMPDIR/depths" 512 1000000 2500
	report
	assert_warning rate-limited 'carry the weight of the rest'
	assert_json '.events[0] | .total / .count | . > 0.95 and . < 1.05'
}

@test "95% are whole for an ordinary user too" {
	"${AS_NOBODY[@]}" "$ARMPROF" record -q -e cpu-clock:u -o - \
		"$BATS_FILE_TMPDIR/depths" 512 1000000 1500 | cat >armprof.data
	assert_no_wrong_caller 512
	assert_between "$(whole_share)" 95 100
}

@test "with more threads than CPUs and turns of microseconds, no stack names the wrong caller" {
	"${AS_NOBODY[@]}" "$ARMPROF" record -q -e cpu-clock:u -o - \
		"$BATS_FILE_TMPDIR/depths" 40 3000 200000 8 | cat >armprof.data
	assert_no_wrong_caller 40
	assert_between "$(whole_share)" 1 100
}

@test "99% of clang++'s stacks are whole" {
	record -F 999 clang++ -std=c++17 -O1 -DCOUNT=2 -c "$ROOT/tests/bench/templates.cpp"
	assert_between "$(weight_share '^[^;]*;.truncated.' . --no-inline)" 0 1
}
