#!/usr/bin/env bats
# Stacks that are read past the kernel's copy. How many reads succeed depends on the scheduler, and
# is for tests/long/depth.bats; here some do.

load helpers/common
load helpers/stacks
load helpers/depth

setup_file() {
	build_workload depths depths.c gcc -O2 -fomit-frame-pointer -pthread
	build_workload plain beyond.c gcc -O2 -fomit-frame-pointer
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	DEPTHS=$BATS_FILE_TMPDIR/depths
	# shellcheck disable=SC2034 # `record` uses it
	RECORD_WITH=(-e cpu-clock:u)
}

@test "a shallow program that needs a read or two keeps every sample" {
	build_workload work time_and_faults.c gcc -O1 -g -pthread
	for _ in {1..15}; do
		armprof record -q -e page-faults:u -c 1 "$BATS_FILE_TMPDIR/work" 0 400
		report
		assert_json '.events[0] | .samples + .lost == .count'
	done
}

@test "two callers with frames of equal size take turns, and each stack has its own" {
	record "$DEPTHS" 40 20000 15000 2
	assert_no_wrong_caller 40
	assert_between "$(whole_share)" 1 100
}

@test "a reader that seldom preempts its target names no wrong caller, and says what failed" {
	run -0 --separate-stderr chrt -b 0 "$ARMPROF" record -q -F 2999 -e cpu-clock:u \
		chrt -o 0 "$DEPTHS" 40 2000 40000 3
	assert_no_wrong_caller 40
	report
	assert_warning truncated-stacks 'got none that could be proved'
}

@test "1 MiB of recursion is whole, and fewer reads leave the weights right" {
	record -c 500000 "$DEPTHS" 512 300000 1500
	assert_no_wrong_caller 512
	assert_between "$(whole_share)" 1 100
	assert_between "$(weight_share 'shallow$' '(shallow|under_[a-z]+)$')" 25 42
	report
	assert_warning rate-limited 'carry the weight of the rest'
}

@test "--max-stack still bounds a stack that was read" {
	record --max-stack 100 "$DEPTHS" 512 300000 600
	assert_all_match '^depths;\[truncated\](;descend){1,99};under_\w+$' 'under_\w+$'
	assert_between "$(grep -cE '(;descend){99}' among)" 1 2
}

@test "a size that was given is kept, and only auto reads on" {
	for mode in auto,32768 fp dwarf; do
		record --call-graph $mode "$DEPTHS" 40 100000 1000
		assert_all_match '^depths;\[truncated\](;descend){1,16};under_\w+$' 'under_\w+$'
	done
}

@test "a stack that the largest copy holds needs no read, where there is room for that copy" {
	record -F 99 -m 512k "$DEPTHS" 28 100000 1500
	assert_all_match '^depths;_start;[^[]*;(left|right)(;descend){28};under_\w+$' 'under_\w+$'
	record -F 99 -m 256k "$DEPTHS" 28 100000 1500
	assert_between "$(weight_share truncated 'under_[a-z]+$')" 0.1 100
}

@test "a read leads past a page that was never used" {
	record "$BATS_FILE_TMPDIR/plain" sparse 800
	assert_all_match '^plain;(\[truncated\]|_start;[^[]*;main);untouched;spin$' 'spin$'
	assert_between "$(weight_share ';main;' 'spin$')" 1 100
}

@test "a read finds the stack under an alternate signal stack" {
	record "$BATS_FILE_TMPDIR/plain" signal 800
	assert_all_match '^plain;(\[truncated\]|_start;[^[]*;main);interrupted;[^;]+;handler;spin$' 'spin$'
	assert_between "$(weight_share ';main;' 'spin$')" 1 100
}

@test "a thread that waits under 1 MiB of recursion has its whole stack" {
	armprof record -q --wall "$DEPTHS" 512 0 2
	for side in left right; do
		assert_between "$(weight_share ";$side;" "under_$side;" --state blocked)" 50 100
	done
	"$ARMPROF" export --format folded --state blocked 2>/dev/null | grep ';take_turns;.*;under_' >among
	run -1 grep -Ev ';(left(;descend){512};under_left|right(;descend){512};under_right);' among
}

@test "a running process's deep stacks are read too" {
	"$DEPTHS" 40 100000 1000000 3>&- &
	local pid=$!
	run --separate-stderr record -p $pid --duration 2
	kill $pid
	assert_success
	assert_no_wrong_caller 40
	assert_between "$(whole_share)" 1 100
}

@test "the recorder starts readers only when chains are cut" {
	# shellcheck disable=SC2016 # the inner shell's variables
	local count='"$0" "$@"; ls /proc/$PPID/task | wc -l'
	local usual
	usual=$(record --call-graph none sh -c "$count" "$DEPTHS" 4 100000 1000)
	run -0 --separate-stderr record sh -c "$count" "$DEPTHS" 4 100000 1000
	assert_output "$usual"
	run -0 --separate-stderr record sh -c "$count" "$DEPTHS" 40 100000 3000
	assert_between "$output" $((usual + 1)) 8192
}
