# -G: a service or a container in one word.
load ../helpers/guest

@test "arm64: -G samples a service's tasks and no others, with the names of one that joins it" {
	guest arm64
	guest_step record
	assert_success
	report -i web.data --symbol take_faults
	assert_json '.command == "cgroup web" and (.events[0].rows[0].samples | . >= 100 and . <= 102)'
}

@test "arm64: -G counts a container by the start of its ID, with its own CPU time" {
	guest arm64
	guest_step container
	assert_success
	assert_json '(.events[0].count | . >= 100 and . < 500) and .user_ns + .system_ns >= 90e6'
}

@test "arm64: -G takes a path too, and says why it cannot take a word" {
	guest arm64
	for label in path folder; do
		guest_step $label
		assert_success
	done
	for refusal in 'unmounted:no cgroups are mounted' 'ambiguous:2 cgroups are called.*/a/twin' \
		'absent:no cgroup in /sys/fs/cgroup is called' 'unused:such as \+pids' \
		'user:perf_event_paranoid'; do
		guest_step "${refusal%%:*}"
		assert_failure 125
		assert_stderr --regexp "${refusal#*:}"
	done
}
