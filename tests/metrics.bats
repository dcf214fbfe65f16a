#!/usr/bin/env bats
# stat -M, on described cores and from saved counts.
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; jq expands its own

load helpers/described

SLOT_EVENTS=(br_mis_pred=0x10 op_retired=0x3a op_spec=0x3b stall_slot_backend=0x3d
	stall_slot_frontend=0x3e stall_slot=0x3f stall_frontend=0x23 stall_backend=0x24)

# neoverse MIDR
neoverse() {
	cpu_ids "$1"
	pmu armv8_pmuv3_0 8 0-4095 "${SLOT_EVENTS[@]}"
	describe "$DEVICES/armv8_pmuv3_0/caps/slots" 0x00000000
	counts cycles=1000 instructions=700 0x10=10 0x3a=900 0x3b=1200 0x3d=2500 0x3e=1500 0x3f=4000 \
		0x23=180 0x24=420 0x8162=30
}

metrics() {
	on "$1" stat -o - --format json "${@:2}" "$WORK" 100 1
}

# assert_metrics JSON: the values of those that were asked for, to a tenth.
assert_metrics() {
	assert_json --argjson wanted "$1" '[.metrics[] | select(.formula) |
		{(.name): (if .value then .value * 10 | round / 10 else null end)}] | add == $wanted'
}

shares() {
	assert_metrics "{\"retiring\": $1, \"bad-speculation\": $2, \"frontend-bound\": $3, \"backend-bound\": $4}"
}

# The counts of an early N2 from the cover letter of the kernel's metrics for it, by Jing Zhang.
published_n2() {
	cat <<-END
		 Performance counter stats for 'false_sharing 2':

		     3,408,960,257      cpu_cycles            #     0.00 bad_speculation
		                                              #     0.05 retiring          (66.88%)
		    19,576,079,610      stall_slot                                         (66.88%)
		       877,673,452      op_spec                                            (66.88%)
		       876,324,270      op_retired                                         (66.88%)
		     3,406,548,064      cpu_cycles            #     0.27 frontend_bound    (33.10%)
		     7,961,814,801      stall_slot_frontend                                (33.10%)
		     3,415,528,440      cpu_cycles            #     0.69 backend_bound     (66.50%)
		    11,746,647,747      stall_slot_backend                                 (66.50%)

		       1.455593700 seconds time elapsed
	END
}

saved() {
	run --separate-stderr armprof stat --format json --input "$@"
}

@test "top-down has each Neoverse core's slots, corrections and erratum" {
	while read -r midr expected; do
		neoverse "$midr"
		metrics 'pmu counters=6' --topdown
		# shellcheck disable=SC2086
		shares $expected
		assert_json '.warnings == [] and (.events | length == 7 and all(.group == 0))'
	done <<-END
		0x411fd401 37.5 16.5 14.8 31.3
		0x410fd4f0 37.5 16.5 17.8 28.3
		0x410fd493 15   9    29   47
		0x410fd491 30   14   9    47
		0x410fd8e0 15   8    27   50
		0x410fd840 45   18   12   25
	END
}

@test "top-down without corrections is called approximate" {
	neoverse 0x410fd410 # Cortex-A78
	metrics 'pmu counters=6' --topdown
	assert_json 'any(.notes[]; test("shares are approximate"))'
	neoverse 0x410fd493
	metrics 'pmu counters=6' --topdown
	assert_json 'all(.notes[]; test("approximate") | not)'
}

@test "the text ends in the largest cost and a command that works" {
	neoverse 0x410fd493
	pmu armv8_pmuv3_0 8 0-4095 l1d_cache_refill=0x03 l1d_tlb_refill=0x05
	counts 0x03=14 0x05=7
	on pmu stat -M topdown "$WORK" 10 1
	assert_regex "${stderr_lines[-2]}" '^The largest cost is the back end, .*: 47\.0% of slots\.$'
	assert_equal "${stderr_lines[-1]}" "Next: armprof stat -M cache,tlb $WORK 10 1"
	# shellcheck disable=SC2086
	on pmu ${stderr_lines[-1]#Next: armprof }
	assert_regex "${stderr_lines[-2]}" 'misses the level 1 cache: 20\.00 L1 data misses per thousand instructions'
}

@test "cores without slots give stall shares, or say that they have none" {
	neoverse 0x413fd0c1
	metrics pmu -M topdown
	assert_metrics '{"frontend-stall-share": 18, "backend-stall-share": 42, "instructions-per-cycle": 0.7}'

	rm -r "machine/$DEVICES"/*
	cpu_ids 0x410fd034
	counts 0xe0=10 0xe1=20 0xe2=40 0xe3=80 0xe4=11 0xe5=22 0xe6=44 0xe7=300 0xe8=50
	metrics 'pmu counters=6' -M topdown
	assert_metrics '{"frontend-stall-share": 15, "backend-stall-share": 42.7, "load-stall-share": 30,
		"store-stall-share": 5, "instructions-per-cycle": 0.7}'

	cpu_ids 0x410fd083
	counts 0x01=7 0x03=14 0x05=21 0x17=35
	metrics 'pmu counters=6' -M topdown
	assert_metrics '{"instructions-per-cycle": 0.7, "l1d-mpki": 20, "l1i-mpki": 10, "l2-mpki": 50,
		"dtlb-mpki": 30, "branch-mpki": 14.3}'
	assert_json '(.notes[0] | test("^Cortex-A72 has no stall events")) and (.verdict | test("level 2"))'

	cpu_id 0x69 0x411 5TE
	counts 0x02=330 0x08=60
	metrics 'pmu counters=4' -M topdown
	assert_metrics '{"frontend-stall-share": 0.7, "data-stall-share": 33, "dcache-full-stall-share": 6,
		"instructions-per-cycle": 0.7}'
}

@test "with fewer counters than the core should have, groups are split to fit, refused or not" {
	neoverse 0x410fd493
	for fewer in counters=2 free=2 free=4; do
		metrics "pmu $fewer" -M topdown
		shares 15 9 29 47
		assert_warning multiplexed "only ${fewer#*=} of this core's 6 counters"
		assert_json --argjson most "${fewer#*=}" '.events | group_by(.group) |
			all(length <= $most + 1 and .[0].name == "cycles")'
	done
	assert_json '.events | group_by(.group) | any(map(.name) | contains(["op_spec", "op_retired", "stall_slot", "br_mis_pred"]))'
}

@test "a figure from too little time, or outside its range, is withheld with the reason" {
	neoverse 0x410fd493
	metrics 'pmu running=5' -M topdown
	shares null null null null
	assert_json 'all(.metrics[]; .reason | test("under 20 ms")) and .next == null'
	counts 0x3f=6000
	metrics pmu -M topdown
	shares null null null null
	assert_json '.metrics[0].reason | test("below 0")'
}

@test "big and little cores each get their own formulas" {
	cpu_ids 0x412fd050 0x411fd411
	pmu armv8_cortex_a55 8 0 "${SLOT_EVENTS[@]:6}"
	pmu armv8_cortex_a78 9 1 "${SLOT_EVENTS[@]}"
	counts cycles=1000 instructions=700 0x3a=900 0x3b=1200 0x3d=2400 0x3e=1200 0x3f=3600 0x23=180 0x24=420
	on pmu stat -o both.json --format json -M topdown,faults sh -c "taskset -c 0 $WORK 20 1; taskset -c 1 $WORK 20 1"
	local filter='[.metrics[] | select(.name | test("^(backend|faults-pki)")) | [.core_type, .name, (.value | round)]] ==
		[["armv8_cortex_a55", "backend-stall-share", 42], ["armv8_cortex_a78", "backend-bound", 40], [null, "faults-pki", 0]]'
	output=$(<both.json) assert_json "$filter"
	saved both.json -M topdown,faults
	assert_json "$filter"
}

@test "a miss rate divides completed branches by completed ones, and speculative by speculative" {
	cpu_ids 0x413fd0c1
	counts 0x10=30 0x12=600 0x21=400 0x22=10 other=60
	metrics pmu -e br_mis_pred_retired,br_pred,branches
	assert_json '.metrics == []'
	metrics pmu -e br_mis_pred_retired,br_pred,br_retired,br_mis_pred
	assert_json '[.metrics[] | [.event, .value]] == [["br_mis_pred_retired", 2.5], ["br_mis_pred", 5]]'
	metrics pmu
	assert_json '[.metrics[] | select(.name == "branch-miss-rate") | [.event, .value]] == [["branch-misses", 10]]'
}

@test "the published N2 counts give the published shares, in any locale and by any way in" {
	published_n2 >n2.txt
	sed -E 's/([0-9])\.([0-9])/\1;\2/g; s/,/./g; s/;/,/g; s/$/\r/' n2.txt >german.txt
	sed -E 's/,/ /g; s/^/> /' n2.txt >quoted.txt
	sed -E 's/ (op_|stall_|cpu_)([a-z_]+)/ armv8_pmuv3_0\/\U\1\2\E\/u/' n2.txt | gzip >pmu.txt.gz
	for file in n2.txt german.txt quoted.txt pmu.txt.gz; do
		saved $file --core neoverse-n2-r0p0 -M topdown
		shares 5.1 0 26.7 68.8
		assert_json '.command == "false_sharing 2" and (.notes[0] | test("Without br_mis_pred"))'
	done
	echo "$output" >again.json
	saved again.json -M topdown
	shares 5.1 0 26.7 68.8
	echo '0 br_mis_pred' >>n2.txt
	saved - --core 0x410fd490 --topdown <n2.txt
	shares 5.1 0 26.7 68.8

	saved n2.txt --core n2 -M topdown
	shares null null null null
	assert_json '.notes[0] | test("give --core neoverse-n2-r0p2")'
	run -125 armprof stat --input n2.txt -M topdown
	assert_output --partial 'name that with --core'
}

@test "what perf stat really prints is read, as text, -x and -j, whole or in intervals" {
	for form in '' '-x,' '-x;' -j -r2 '-r2 -x,' '-I 10' '-I 10 -x,' '-I 10 -j'; do
		# shellcheck disable=SC2086
		perf stat $form -o counts.txt -e task-clock:u,page-faults:u,cycles:u "$WORK" 30 3000
		saved counts.txt -M faults
		assert_json '.events as [$clock, $faults] | .events | length == 3 and $faults.scope == "user" and
			$faults.count > 3000 and $faults.count < 3200 and $clock.count >= 30e6 and $clock.count < 1e9'
		assert_json '.metrics[0].value * .events[0].count / 1e6 / .events[1].count | . > 0.999 and . < 1.001'
	done
}

@test "list shows each group with this core's formulas, and wrong input names itself" {
	run armprof list --core v2 topdown
	assert_line --regexp 'backend-bound +100 \* \(stall_slot_backend / \(8 \* cycles\) - 3 \* br_mis_pred / cycles\)'
	neoverse 0x413fd0c1
	on pmu list --format json metrics
	assert_json '[.metrics[] | select(.group == "topdown").name] ==
		["frontend-stall-share", "backend-stall-share", "instructions-per-cycle"]'
	while IFS='|' read -r options message; do
		# shellcheck disable=SC2086
		on '' stat $options
		assert_failure 125
		assert_stderr --partial "$message"
	done <<-END
		-M topdwn true|'topdwn' is no metric or group; the groups are topdown, cache
		-M cache true|cannot count the events of -M cache
		--core n2 true|--core is for --input
		--input $WORK|is not text
		--input /dev/null|holds no counts
		--input - true|--input counts nothing
	END
}
