#!/usr/bin/env bats
# Cores and kernels that are not at hand, supplied by tests/shims/described-machine.c.
# shellcheck disable=SC2154 # `run` sets $stderr

load helpers/described

@test "XScale: the cycle counter and four events, each with its code and period" {
	xscale
	on 'pmu counters=4' record -e '{cycles,ICACHE_MISS/period=100k/,dcache-miss/period=200k/,dtlb-miss/freq=50/,r0d}' \
		-c 1M "$WORK" 30 1
	assert_success
	assert_opened 'map([.type, .config, .rate, .freq, .has_period, .member]) == [
		[0, 0, 1000000, 0, 0, 0], [6, 0, 100000, 0, 0, 1], [6, 11, 200000, 0, 0, 1],
		[6, 4, 50, 1, 1, 1], [4, 13, 1000000, 0, 0, 1]]'
	run armprof report --format json
	assert_json '[.events[].name][1:3] == ["ICACHE_MISS/period=100k/", "dcache-miss/period=200k/"]'
}

@test "XScale: a group that is too large is refused with the number, in both generations" {
	xscale
	on 'pmu counters=4' stat -e '{r0,r1,r2,r3,r4}' touch started
	assert_failure 125
	assert_stderr --partial 'needs 5 counters, but this core has only 4'

	rm -r "machine/$DEVICES/armv5_xscale2"
	cpu_id 0x69 0x2d0 5TE
	on 'pmu counters=2' record -e '{cycles,branch,branch-miss,data-stall}' touch started
	assert_failure 125
	assert_stderr --partial 'first-generation XScale has a cycle counter and 2 event counters'
	assert [ ! -e started ]
	assert [ ! -e armprof.data ]
}

@test "XScale: without a PMU in sysfs, the CPU ID picks the table" {
	cpu_id 0x69 0x411 5TE
	counts 0x0a=400 0x0b=30 cycles=2000 0x02=500 0x07=900
	on pmu stat -o - --format json -e dcache-access,dcache-miss,cycles,data-stall,r7 "$WORK" 20 1
	assert_success
	assert_opened 'map([.type, .config]) == [[4, 10], [4, 11], [0, 0], [4, 2], [4, 7]]'
	assert_json '.metrics | map([.name, (.value * 100 | round / 100)]) ==
		[["l1d-miss-rate", 7.5], ["data-stall-share", 25], ["instructions-per-cycle", 0.45]]'
}

@test "another core's event is refused as such, and a misspelt one gets the nearest" {
	xscale
	on pmu stat -e l1d_cache_refill true
	assert_failure 125
	assert_stderr --partial 'belongs to ARMv7 cores, and this one is XScale'
	on pmu stat -e dcache-writebak true
	assert_stderr --partial "did you mean 'dcache-writeback'"
}

@test "a PMU that cannot exclude kernel mode: the default falls back, a named event is refused" {
	xscale
	on 'pmu no-exclude user' record "$WORK" 10 1
	assert_success
	assert_stderr --regexp 'cpu-clock instead of cycles: the PMU cannot exclude kernel mode.*event-fallback'
	assert_opened 'map([.type, .config, .exclude_kernel, .exclude_callchain_kernel]) == [[1, 0, 1, 1]]'

	on 'pmu no-exclude user' record -e dcache-miss true
	assert_failure 125
	assert_stderr --regexp 'cannot exclude kernel mode.*sudo sysctl kernel.perf_event_paranoid=1'
	on 'pmu no-exclude' record -e cycles:u true
	assert_failure 125
	assert_stderr --partial 'drop :u'
	on 'pmu no-exclude user' list --format json dcache-miss
	assert_json '.events[0] | .available == false and (.reason | test("cannot exclude"))'
}

@test "a PMU without an interrupt counts, and sampling falls back" {
	cpu_id 0x41 0xc07 7
	pmu armv7_cortex_a7 6 '' cpu_cycles=0x11
	on 'pmu no-interrupt' record true
	assert_success
	assert_stderr --partial 'no overflow interrupt in the device tree'
	on 'pmu no-interrupt' record --strict true
	assert_failure 125
	on 'pmu no-interrupt' stat -o - --format json -e cycles true
	assert_json '.events[0] | .status == "ok" and .count > 0'
	on 'pmu no-interrupt' list --format json cpu_cycles
	assert_json 'any(.events[]; .pmu == "armv7_cortex_a7" and .code == "0x11" and .available and (.can_sample | not))'
}

@test "Cortex-A9 counts instructions as 0x68, whatever sysfs says" {
	cpu_id 0x41 0xc09 7
	pmu armv7_cortex_a9 6 '' inst_retired=0x08 l1d_cache=0x04
	on pmu stat -o - --format json -e inst_retired,l1d_cache,bus_access,LLC-loads true
	assert_opened 'map(.config) == [104, 4]'
	assert_json '.events[2:] | all(.status == "not-supported" and .count == null)'
}

@test "any PMU's events and format terms" {
	pmu fabric 12 '' reads=0x21
	describe "$DEVICES/fabric/format/port" config1:4-5,32-33
	describe "$DEVICES/fabric/format/edge" config:18
	on pmu stat -e 'reads,fabric/reads,port=0xd/,fabric/event=7,edge/k' true
	assert_success
	assert_opened 'map([.type, .config, .config1, .exclude_user]) ==
		[[12, 33, 0, 0], [12, 33, 12884901904, 0], [12, 262151, 0, 1]]'
	on pmu stat -e fabric/port=16/ true
	assert_stderr --partial 'does not fit in its 4 bits'
	on pmu stat -e fabric/prot=1/ true
	assert_stderr --partial 'its terms are edge, event, port'
}

@test ":P takes the best precision there is, and :ppp no other" {
	on 'pmu precise=2' record -e cycles:P true
	assert_opened 'map(.precise) == [2]'
	on 'pmu precise=2' record -e cycles:ppp true
	assert_failure 125
	assert_stderr --partial 'drop :p'
}

@test "big.LITTLE: an event is opened on each core type, and shown summed and by type" {
	big_little
	on 'pmu named-pmu' stat -o - --format json -e cycles,l1d_cache_refill,r8 \
		sh -c "taskset -c 0 $WORK 30 1; taskset -c 1 $WORK 90 1"
	assert_success
	assert_json 'all(.events[]; .status == "ok" and .count == ([.core_types[].count] | add) and
		[.core_types[].core_type] == ["armv8_cortex_a53", "armv8_cortex_a72"] and
		.core_types[0].count >= 25e6 and .core_types[1].count >= 80e6)'
	run jq -sc "$MEASURING"' | map(select(.pid > 0) | [.cpu, .type, .config])' machine/opened
	assert_output "[[0,0,$((8 << 32))],[0,8,3],[0,8,8],[1,0,$((9 << 32))],[1,9,3],[1,9,8]]"
}

@test "big.LITTLE: an older kernel picks the PMU by the CPU" {
	big_little
	on pmu record "$WORK" 20 1
	assert_success
	run jq -sc "$MEASURING"' | map(select(.pid > 0) | [.cpu, .type, .config])' machine/opened
	assert_output '[[0,0,0],[1,0,0]]'
	run armprof report
	assert_output --regexp 'armv8_cortex_a(53|72)'
}

@test "big.LITTLE: an event of one core type says so, and the other still reports mappings" {
	big_little
	on pmu record -e inst_spec taskset -c 0 sh -c "exec taskset -c 1 $WORK 40 1"
	assert_success
	assert_stderr --partial 'inst_spec sees nothing of what runs on some cores'
	run armprof report --format json
	assert_json '.events[0].rows[0].symbol == "take_time"'
}

@test "big.LITTLE: an event of one core type is scaled by its time on that type alone" {
	big_little
	local both="taskset -c 0 $WORK 150 1; taskset -c 1 $WORK 50 1"
	on 'pmu running=25' stat -o - --format json -e inst_spec,task-clock --per-cpu sh -c "$both"
	assert_json '.events[2:] | .[0].status == "scaled" and (.[0].count / .[1].count | . > 0.9 and . < 1.1)'
	on pmu stat -o - --format json -e inst_spec sh -c "$both"
	assert_json '.events[0] | .status == "ok" and .count >= 50e6'
}

@test "shared counters are scaled and marked, and one that never ran is not 0" {
	on 'pmu running=25' stat -o - --format json -e task-clock,cycles "$WORK" 40 1
	assert_json '.events as [$clock, $cycles] | $clock.status == "ok" and $cycles.status == "scaled" and
		($cycles.count / $clock.count | . > 0.9 and . < 1.1) and .warnings[0].code == "multiplexed"'
	on 'pmu running=25' record "$WORK" 40 1
	assert_stderr --partial '[multiplexed]'
	on 'pmu running=0' stat -o - --format json --strict -e cycles true
	assert_failure 125
	assert_json '.events[0] | .status == "not-counted" and .count == null'
}

@test "paranoid 3 and 4, seccomp and a kernel without perf events each get their remedy" {
	for level in 3 4; do
		describe proc/sys/kernel/perf_event_paranoid $level
		on errno=13 record touch started
		assert_failure 125
		assert_stderr --regexp "paranoid is $level.*sudo sysctl kernel.perf_event_paranoid=2.*CAP_SYS_ADMIN"
	done
	on errno=13 list --format json
	assert_json 'all(.events[]; .available == false and (.reason | test("paranoid is 4")))'
	on errno=1 stat touch started
	assert_stderr --regexp 'seccomp.*CAP_SYS_ADMIN'
	on errno=38 stat touch started
	assert_stderr --regexp 'CONFIG_PERF_EVENTS|seccomp'
	assert [ ! -e started ]
}

@test "a kernel that lacks any one feature, or all, still gives names and callers" {
	local all=(lacks-{cloexec,dummy,identifier,chain-filter,stack,mmap2,comm-exec,clockid,build-id,lost})
	for lack in "${all[@]}" "${all[*]}"; do
		on "user $lack" record -e cpu-clock,page-faults/period=10/ "$WORK" 30 500
		assert_success
		if [[ $lack == *lacks-stack* ]]; then
			assert_stderr --partial 'this kernel cannot copy stacks'
			assert_opened 'all(.stack == 0)'
		else
			assert_opened 'all(.stack > 0)'
		fi
		run --separate-stderr armprof report --children --format json
		assert_json '[.events[].rows | max_by(.self).symbol] == ["take_time", "take_faults"] and
			any(.events[1].rows[]; .symbol == "main" and .inclusive_percent > 50)'
	done
}
