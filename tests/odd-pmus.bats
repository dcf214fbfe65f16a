#!/usr/bin/env bats
# PMUs that take an event and then do not do what it says.
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; jq expands its own

load helpers/described

cortex_a53() {
	cpu_ids 0x410fd034 0x410fd034
	pmu armv8_cortex_a53 8 "${1:-0-1}" cpu_cycles=0x11 inst_retired=0x08 l1d_cache_refill=0x03
}

assert_clock_profile() {
	assert_success
	assert_stderr --regexp "cpu-clock instead of cycles: $1"
	report
	assert_json '.events | length == 1 and .[0].name == "cpu-clock" and .[0].samples > 50 and
		.[0].rows[0].symbol == "take_time"'
}

@test "a PMU that counts nothing: the default falls back, and no event is shown as 0" {
	cortex_a53
	on 'pmu dead' record "$WORK" 100 1
	assert_clock_profile 'the PMU takes the event but counts nothing'
	on 'pmu dead' record -e l1d_cache_refill touch started
	assert_failure 125
	assert_stderr --partial "cannot sample 'l1d_cache_refill': the PMU takes the event but counts nothing"
	on 'pmu dead' stat -o dead.json --format json -e page-faults,instructions,branch-misses true
	run cat dead.json
	assert_json '.events[1:] | all(.status == "not-supported" and .count == null and (.reason | test("counts nothing")))'
	run armprof diff dead.json dead.json --event instructions --fail-above 5
	assert_failure
}

@test "a PMU whose cycle counter alone works gives the cycles and nothing else" {
	cortex_a53
	on 'pmu dead-events' stat -o - --format json -e cycles,instructions,l1d_cache_refill true
	assert_json '[.events[].status] == ["ok", "not-supported", "not-supported"]'
}

@test "a PMU that never interrupts, on any CPU or on the second, counts but does not sample" {
	cortex_a53
	for fault in silent silent-cpu=1; do
		on "pmu $fault" record "$WORK" 100 1
		assert_clock_profile 'the PMU counts but never interrupts'
		on "pmu $fault" record -e cycles touch started
		assert_failure 125
		assert_stderr --regexp 'never interrupts.*armprof stat'
	done
	on 'pmu silent' stat -o - --format json -e cycles true
	assert_json '.events[0] | .status == "ok" and .count > 0'
	on 'pmu silent' list --format json cpu_cycles
	assert_json 'any(.events[]; .name == "cpu_cycles" and .available and (.can_sample | not))'
}

@test "a PMU of CPU 0 alone: the default sees every CPU, and the advice gives the cycles" {
	cortex_a53 0
	on pmu record taskset -c 1 "$WORK" 100 1
	assert_clock_profile 'only CPU 0 can count it.*taskset -c 0 and give -e cycles'
	on pmu record -e cycles taskset -c 0 "$WORK" 100 1
	report
	assert_json '.events[0] | .name == "cycles" and .samples > 50'
	on pmu stat -o - --format json --per-cpu -e cycles taskset -c 1 "$WORK" 50 1
	assert_warning low-coverage 'only CPU 0 can count it'
	assert_json 'all(.events[]; .status != "ok")'
}

@test "a PMU that insists on exclude_guest gets it" {
	cpu_ids 0x611f0221
	pmu apple_icestorm_pmu 8 0-4095 cycles=0x02
	on 'pmu host-only' record "$WORK" 30 1
	refute_stderr --partial instead
	on 'pmu host-only' stat -o - --format json -e cycles,r8c true
	assert_json 'all(.events[]; .status == "ok")'
	on 'pmu host-only' list --format json br_mis_pred
	assert_json '.events == []' # its numbers are not the architecture's
}

@test "an ARM core is never called precise, though its driver takes any precision" {
	cortex_a53
	on 'pmu precise=3' record -e cycles:P "$WORK" 30 1
	assert_opened 'map(.precise) == [0]'
	report
	assert_json '.events[0].imprecise'
	on 'pmu precise=3' record -e cycles:pp true
	assert_failure 125
	assert_stderr --partial 'cannot sample precisely; drop :p, or use :P'
}

@test "an event that several instances of a unit have is their sum, in sysfs's unit" {
	for instance in 0 1 2; do
		pmu uncore_imc_$instance $((20 + instance)) '' cas_count_read=0x04
		describe "$DEVICES/uncore_imc_$instance/events/cas_count_read.scale" 6.103515625e-5
		describe "$DEVICES/uncore_imc_$instance/events/cas_count_read.unit" MiB
	done
	counts 0x04=5 # lines of 64 bytes
	on pmu stat -o - --format json -e 'cas_count_read,imc/cas_count_read/,uncore_imc_1/cas_count_read/' true
	assert_json '.events | all(.unit == "MiB") and map(.count * 1048576 / 64 / 1e6 | round) == [15, 15, 5]'
	on pmu stat -e cas_count_read true
	assert_stderr --regexp '915\.53 MiB +cas_count_read'
	on pmu stat -x, -e cas_count_read true
	assert_stderr --regexp '^915\.53,MiB,cas_count_read,'

	pmu uncore_cha_0 30 '' cas_count_read=0x07
	on pmu stat -e cas_count_read true
	assert_failure 125
	assert_stderr --partial 'both uncore_cha and uncore_imc have it; say which, as in uncore_cha/cas_count_read/'
}

@test "the capability that is advised is the one that this kernel wants" {
	describe proc/sys/kernel/cap_last_cap 40
	on user stat -e page-faults:k true
	assert_stderr --regexp 'or with CAP_PERFMON$'
	describe proc/sys/kernel/perf_event_paranoid 3
	on errno=13 stat true
	assert_stderr --regexp 'or with CAP_SYS_ADMIN$'
	on errno=1 stat true
	assert_stderr --partial '`--cap-add CAP_SYS_ADMIN`'
	describe proc/sys/kernel/perf_event_paranoid 2
	describe proc/sys/kernel/cap_last_cap 37
	on user stat -e page-faults:k true
	assert_stderr --regexp 'or with CAP_SYS_ADMIN$'
}

@test "the command that raises the limit on the rate is one that the kernel takes" {
	describe proc/sys/kernel/perf_event_max_sample_rate 500
	describe proc/sys/kernel/perf_cpu_time_max_percent 25
	on '' record -e cpu-clock -F 2000 true
	assert_stderr --partial '`sudo sysctl kernel.perf_event_max_sample_rate=2000`'
	describe proc/sys/kernel/perf_cpu_time_max_percent 0
	on '' record -e cpu-clock -F 2000 true
	assert_stderr --partial '`sudo sysctl kernel.perf_cpu_time_max_percent=25 kernel.perf_event_max_sample_rate=2000`'
}
