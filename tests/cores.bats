#!/usr/bin/env bats
# Which core is which, and the events of each.
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; jq expands its own

load helpers/described

# assert_core TITLE: of the described machine.
assert_core() {
	on pmu list cpu-clock
	assert_line --index 0 "Events of $1"
}

@test "a core is known by its MIDR, whatever its PMU is called" {
	pmu armv8_pmuv3_0 8 0-4095 cpu_cycles=0x11
	while read -r midr title; do
		cpu_ids "$midr"
		assert_core "$title"
	done <<-END
		0x410fd034 Cortex-A53
		0x413fd0c1 Neoverse N1
		0x410fd490 Neoverse N2 before r0p3
		0x410fd493 Neoverse N2
		0x411fd490 Neoverse N2
		0x6d0fd490 Neoverse N2 before r0p3
		0x51df805e Cortex-A55
	END
	cpu_ids 0x413fd0c1
	on pmu stat -e ase_spec,ld_spec true
	assert_success
	assert_opened 'map([.type, .config]) == [[8, 116], [8, 112]]'
}

@test "old kernels give one ID after all the processors, or none before it" {
	describe proc/cpuinfo 'Processor\t: ARMv6-compatible processor rev 7 (v6l)\nCPU implementer\t: 0x41
CPU architecture: 7\nCPU variant\t: 0x0\nCPU part\t: 0xb76\nCPU revision\t: 7\n\nRevision\t: 000e'
	assert_core ARM1176
	on pmu stat -e main-tlb-miss,dcache-miss true
	assert_opened 'map([.type, .config]) == [[4, 15], [4, 11]]'

	cpu_ids 0 0
	describe proc/cpuinfo 'processor\t: 0\nprocessor\t: 1\nCPU implementer\t: 0x41\nCPU architecture: AArch64
CPU variant\t: 0x0\nCPU part\t: 0xd03\nCPU revision\t: 2'
	pmu armv8_cortex_a53 8 0
	pmu armv8_cortex_a57 9 1
	on pmu list --format json ld_spec
	assert_json '[.events[] | select(.name == "ld_spec").pmu] == ["armv8_cortex_a57"]'
}

@test "big and little cores each get their table, also behind one PMU" {
	cpu_ids 0x412fd050 0x414fd0b0
	pmu armv8_pmuv3 8 0-1 cpu_cycles=0x11
	assert_core 'Cortex-A55 and Cortex-A76'
	on pmu stat -o - --format json -e cycles,stall_backend_ld,dmb_spec,armv8_pmuv3/ld_spec/ true
	assert_json '[.events[0].core_types[].core_type] == ["armv8_pmuv3_cortex-a55", "armv8_pmuv3_cortex-a76"]'
	run jq -sc 'map(select(.pid > 0 and .type == 8) | [.cpu, .config])' machine/opened
	assert_output '[[0,231],[0,112],[1,126],[1,112]]'
}

@test "any other core gets the architected events that it advertises" {
	cpu_ids 0xc00fac30
	pmu armv8_pmuv3_0 8 0-4095 l1d_cache=0x04 stall_backend_mem=0x4005
	on pmu list --format json armv8
	assert_json '[.events[] | select(.available and .description) | .name] == ["l1d_cache", "stall_backend_mem"]'
	on pmu stat -o - --format json -e l1d_cache,l2d_cache,ase_spec true
	assert_json '[.events[].status] == ["ok", "not-supported", "not-supported"]'
}

@test "Cortex-A9 lacks 0x13 to 0x1d, though the ARMv7 driver lists them" {
	cpu_id 0x41 0xc09 7
	pmu armv7_cortex_a9 6 '' mem_access=0x13 l2d_cache=0x16 l1d_cache=0x04
	on pmu stat -o - --format json -e mem_access,l2d_cache,l1d_cache true
	assert_json '[.events[].status] == ["not-supported", "not-supported", "ok"]'
	run armprof list --core a9 --format json
	assert_json '[.events[].code | select(test("^0x1[3-9a-d]$"))] == []'
}

@test "an event's number is not cut short by a driver that is older than its core" {
	cpu_ids 0x411fd411
	pmu armv7_cortex_a15 6 '' l1d_cache=0x04
	describe "$DEVICES/armv7_cortex_a15/format/event" config:0-7
	on pmu stat -e stall_backend_mem true
	assert_failure 125
	assert_stderr --partial 'cannot take an event number this large'
}

@test "every table has each name and each code once, and --core takes a core as people write it" {
	local cores
	run -2 armprof list --core z80
	cores=${output##*there are }
	for core in ${cores//,/}; do
		run armprof list --core "$core" --format json
		assert_json '.events | length > 15 and all(.description) and
			(map(.name) | unique | length) == length and (map(.code) | unique | length) == length'
	done
	for spelling in neoverse-n2-r0p1 'Neoverse N2 r0p0' N2_R0P2 0x410fd490; do
		run armprof list --core "$spelling" cpu_cycles
		assert_line --index 0 'Events of Neoverse N2 before r0p3'
	done
}
