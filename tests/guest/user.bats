# An ordinary user at perf_event_paranoid 2, a setting that only a guest can be given.
load ../helpers/guest
load ../helpers/names

setup() {
	guest armel
}

assert_never_started() {
	guest_step files
	assert_line work
	refute_line "$1"
}

@test "the recording says how much time was in the kernel" {
	report -i dd.data
	assert_json '.events[0].scope == "user"'
	assert_warning user-only '([89][0-9]|100)% of the CPU time.*perf_event_paranoid'
}

@test "an event that perf narrowed to user code is said to be" {
	report -i perf.data
	assert_json '.events[0] | .name == "cpu-clock" and .scope == "user"'
	assert_warning user-only
}

@test "stat counts user code and says so, in JSON that stands alone" {
	guest_step counts
	output=$stderr assert_json '[.events[] | .scope, .status] == ["user", "ok", "user", "not-permitted"] and
		[.warnings[].code] == ["user-only"]'
}

@test "--strict refuses a narrowed event, but not one that asks for user code" {
	guest_step strict
	assert_failure 125
	guest_step strict-user
	assert_success
}

@test "whole CPUs and another user's process are refused with the remedy" {
	guest_step cpus
	assert_failure 125
	assert_stderr --partial 'kernel.perf_event_paranoid=0'
	guest_step other
	assert_failure 125
	assert_stderr --regexp 'task 1, .*another user.*root'
}

@test "a program that the kernel will not follow is not passed off as idle" {
	for command in record stat; do
		guest_step "unreadable-$command"
		assert_stderr --regexp 'unreadable program.*low-coverage'
	done
}

@test "another user's recording in a sticky folder is refused before the workload starts" {
	guest_step sticky
	assert_failure 125
	assert_stderr --partial "another user's"
	assert_never_started started-in-sticky
}

@test "without room for large rings, the ring and the stack copy shrink, or the limit is named" {
	guest_step shrunk
	assert_success
	assert_stderr --regexp 'stack copies are [0-9.]+ KiB.*sysctl kernel.perf_event_mlock_kb=[0-9]+'
	guest_step allowed
	assert_success
	refute_stderr --partial 'stack copies'
	guest_step locked
	assert_failure 125
	assert_stderr --regexp 'locked memory.*perf_event_mlock_kb=[0-9]+.*lower -m'
	assert_never_started started-locked
}

@test "a library deleted before the recorder could open it is named later from a copy" {
	report -i deleted.data -s pc --module lib.so
	refute_row '.symbol == "hot"'
	report -i deleted.data -s pc --module lib.so --debug-dir .
	assert_json --arg start "$(address_of copy.so hot)" \
		'.events[0].rows[0] | .symbol == "hot" and .symbol_address == $start and .line > 0'
}
