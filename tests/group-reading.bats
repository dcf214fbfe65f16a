#!/usr/bin/env bats
# {a,b}:S, with which one event's samples carry the counts of the others.
# shellcheck disable=SC2154,SC2034 # `run` sets $stderr, and `record` reads RECORD_WITH

load helpers/described

@test ":S gives each function what the other events counted there, on a kernel of any age" {
	RECORD_WITH=(-e '{cpu-clock/period=50k/,page-faults}:uS' --call-graph none)
	record -i "$WORK" 100 20000
	report
	assert_json '.events[1] | .name == "page-faults" and (.total / .count | . > 0.95 and . <= 1) and
		.rows[0].symbol == "take_faults" and .rows[0].percent > 90 and .samples < .total / 2'
	assert_json '.events[0].rows[0].symbol == "take_time"'
}

@test ":S follows new threads where the kernel can, and is refused with a way out where it cannot" {
	on lacks-inherited-read record -e '{cpu-clock,page-faults}:S' touch started
	assert_failure 125
	assert_stderr --partial 'before Linux 6.12, :S cannot follow new threads and children; drop :S, or add -i'
	on lacks-inherited-read record -i -e '{cpu-clock,page-faults}:S' true
	assert_success

	printf '6.12\n%s\n' "$(uname -r)" | sort -CV || skip "needs Linux 6.12"
	RECORD_WITH=(-e '{cpu-clock/period=50k/,page-faults}:uS' --call-graph none)
	record "$WORK" 0 1 10000 20000
	report -s tid --event page-faults
	assert_json '.events[0].rows[:2] | map(.self / 10000 | round) == [2, 1]'
}
