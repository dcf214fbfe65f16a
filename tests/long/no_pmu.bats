# A board whose device tree leaves out the PMU.
load ../helpers/guest

@test "without a PMU the default event falls back and names the device tree" {
	guest armhf-nopmu
	guest_step record
	assert_success
	assert_stderr --regexp 'cpu-clock instead of cycles.*device tree'
	run --separate-stderr armprof report -i chain.data --format json
	assert_json '.events[0] | .name == "cpu-clock" and .rows[0].symbol == "leaf"'
	assert_json 'any(.warnings[]; .code == "event-fallback" and (.message | test("device tree")))'
}

@test "without a PMU a named event is refused, as is the fallback under --strict" {
	guest armhf-nopmu
	guest_step named
	assert_failure 125
	assert_stderr --partial 'device tree'
	assert [ ! -e named.data ]
	guest_step strict
	assert_failure 125
}

@test "without a PMU, stat marks the cycles as not supported" {
	guest armhf-nopmu
	guest_step counts
	assert_json '.events[] | select(.name == "cycles") | .status == "not-supported" and .count == null'
}
