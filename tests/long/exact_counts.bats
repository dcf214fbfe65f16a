#!/usr/bin/env bats
# Counts in guests whose time is their instructions, so that the host's load makes nothing late.
# shellcheck disable=SC2154,SC2016 # guest_step sets $stderr; jq expands its own

load ../helpers/guest

@test "instructions:u agrees with perf stat within 1%" {
	for boot in armhf-icount arm64-icount; do
		guest $boot
		guest_step theirs
		local theirs
		theirs=$(grep instructions <<<"$stderr" | cut -d, -f1)
		guest_step ours
		assert_json --argjson perf "$theirs" '.events[0].count | . > 1e7 and (. / $perf - 1 | fabs) < 0.01'
	done
}

@test "cycles and four r11 events each have their own number of samples" {
	for boot in armhf-icount arm64-icount; do
		guest $boot
		report -i five.data
		assert_json '[.events, [8e6, 9e6, 11e6, 14e6, 17e6]] | transpose | length == 5 and
			all(.[0].samples * .[1] / .[0].enabled_ns | . > 0.9 and . < 1.1)' # a cycle is a nanosecond
	done
}

@test "twelve events on seven counters are scaled to the right count" {
	for boot in armhf-icount arm64-icount; do
		guest $boot
		guest_step shared
		assert_json '.events[12].count as $ns | .warnings[0].code == "multiplexed" and
			all(.events[:12][]; .status == "scaled" and (.count / $ns | . > 0.8 and . < 1.2))'
	done
}

@test "armhf: a count above 2^32 is right" {
	guest armhf-icount
	guest_step large
	assert_json '.events | .[0].count > 4294967296 and (.[0].count / .[1].count - 1 | fabs) < 0.001'
}
