#!/usr/bin/env bats
# Metrics by function, on a PMU that counts instructions exactly.
# shellcheck disable=SC2154,SC2016 # guest_step sets $stderr; jq expands its own

load ../helpers/guest

assert_right_ratios() {
	local faulting whole
	guest_step faulting
	faulting=$(jq '2000 * 1000 / .events[0].count' <<<"$output")
	guest_step counted
	assert_json '.warnings == [] and .events[0].group == 0'
	whole=$(jq '.metrics[] | select(.name == "instructions-per-cycle").value' <<<"$output")
	report -i "$1" -M ipc,faults
	assert_json --argjson faulting "$faulting" --argjson whole "$whole" '.events[0].rows | INDEX(.symbol) |
		.compute["faults-pki"] < $faulting / 20 and (.fault["faults-pki"] / $faulting - 1 | fabs) < 0.1 and
		all(.compute, .fault; (.["instructions-per-cycle"] / $whole - 1 | fabs) < 0.1)'
}

@test "armel: a function that faults and one that computes get their ratios, and IPC agrees with stat" {
	guest armel
	assert_right_ratios ratios.data
}

@test "armel: so they do with :S, which this kernel takes only without inheritance" {
	guest armel
	guest_step inherited
	assert_failure 125
	assert_stderr --partial 'add -i'
	assert_right_ratios grouped.data
}
