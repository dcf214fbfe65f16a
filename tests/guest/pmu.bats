#!/usr/bin/env bats
# Counting and sampling on the PMUs of ARM kernels.
# shellcheck disable=SC2154,SC2016 # guest_step sets $stderr; jq expands its own

load ../helpers/guest

@test "a group that is too large is refused with the number of counters" {
	# Only the arm64 kernel also puts r11 on the cycle counter.
	local -A counters=([armhf]=6 [arm64]=7)
	for boot in armhf arm64; do
		guest $boot
		guest_step group
		assert_failure 125
		assert_stderr --partial "needs 8 counters, but this core has only ${counters[$boot]} "
	done
}

@test "list shows the core's own events" {
	for boot in armhf arm64; do
		guest $boot
		guest_step list
		assert_json 'any(.events[]; .name == "cpu_cycles" and .code == "0x11" and .can_sample and
			(.pmu | startswith("armv")) and .description != null)'
	done
}

@test "armhf: -a sees both CPUs, and -C one" {
	guest armhf
	report -i all.data -s cpu,symbol --comm work --module work
	assert_json '.events[0].rows | group_by(.cpu) | map(max_by(.samples) | [.cpu, .symbol]) ==
		[[0, "take_time"], [1, "take_time"]]'
	report -i one.data -s cpu
	assert_json '.events[0].rows | map(.cpu) == [1]'
	report -i one.data --module work --percentage relative
	assert_json '.events[0].rows[0] | .symbol == "take_time" and .percent >= 90'
}

@test "armhf: the others carry on when a CPU is offline, or goes offline" {
	guest armhf
	guest_step leaving
	assert_success
	report -i leaving.data -s cpu,comm
	assert_json '.events[0].rows | any(.cpu == 1 and .comm == "work") and
		(map(select(.comm == "chain").cpu) == [0])'
	guest_step counting
	assert_json '.events | all(.status == "ok") and .[1].count > 1e8 and .[0].count > .[1].count + 4e8'
	guest_step offline
	assert_json '.events | map([.cpu, .status]) == [[0, "ok"]]'
	guest_step none
	assert_failure 125
	assert_stderr --partial offline
}

@test "armhf: paranoid 3 is named, with the command that allows profiling" {
	guest armhf
	guest_step forbidden
	assert_failure 125
	assert_stderr --regexp 'paranoid is 3.*sudo sysctl kernel.perf_event_paranoid=2'
}

@test "arm64: an ordinary user samples cycles in user code" {
	guest arm64
	guest_step user
	assert_success
	report -i user.data --module work
	assert_json '.events[0] | [.name, .scope, .rows[0].symbol] == ["cycles", "user", "take_time"]'
}

@test "arm64: a command's threads are counted apart" {
	guest arm64
	guest_step threads
	assert_json 'all(.events[]; .status == "ok" and .count > 0) and
		[.events[] | select(.name == "page-faults") | [.comm, (.count / 1000 | floor)]] ==
		[["work", 1], ["worker", 2]]'
}
