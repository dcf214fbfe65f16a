# Warnings that take a PMU or another kernel setting to provoke.
load ../helpers/guest

# assert_warned CODE: both the summary and a later report give the warning.
assert_warned() {
	guest arm64
	guest_step "$1"
	assert_success
	assert_stderr --partial "[$1]"
	run --separate-stderr armprof report -i "$1.data" --format json
	assert_json "any(.warnings[]; .code == \"$1\")"
}

@test "throttling is counted and reported" {
	assert_warned throttled
}

@test "more events than counters are reported, with each one's share of the time" {
	assert_warned multiplexed
	assert_json '.events | length == 9 and any(.running_ns < .enabled_ns)'
}
