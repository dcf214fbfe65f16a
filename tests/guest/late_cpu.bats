#!/usr/bin/env bats
# A CPU that comes online during a measurement.

load ../helpers/guest

@test "armhf: a command, and whole CPUs, are sampled on a CPU that was offline at the start" {
	guest armhf
	for data in task.data all.data; do
		report -i $data -s cpu,symbol --module work
		assert_json '.events[0].rows | all(.cpu == 1) and any(.symbol == "take_time")'
	done
}

@test "armhf: a CPU that goes offline and comes back is counted again, and once" {
	guest armhf
	guest_step back
	assert_json '.events[0].count | . > 2000 and . < 3000'
}

@test "armhf: trying the PMU does not keep the command off a CPU that was offline" {
	guest armhf
	guest_step affinity
	assert_output 2
}
