#!/usr/bin/env bats
# What root is advised about events, checked by following it.
# needs root: it mounts tracefs, in a namespace of its own, and changes a command's user
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; inner shells expand their own

load helpers/common

# without_tracefs SCRIPT
without_tracefs() {
	run --separate-stderr unshare --mount bash -ec 'umount -alt tracefs,debugfs; '"$1"
}

@test "where tracefs is not mounted, the command that is advised makes a tracepoint work" {
	without_tracefs 'armprof list sched; ! armprof stat -e sched:sched_process_exec true 2>advice
		eval "$(cut -d "\`" -f 2 advice)"
		armprof stat -o - --format json -e SCHED:sched-process-exec env true'
	assert_success
	assert_stderr --partial 'tracepoints were not searched: tracefs is not mounted'
	assert_json '.events[0].count == 2'
	run cat advice
	refute_output --partial root
}

@test "list shows the tracepoints that can be recorded, and is where a wrong name is sent" {
	without_tracefs 'mount -t tracefs nodev /sys/kernel/tracing
		armprof record -e sched:sched_swatch true || armprof list --format json sched'
	assert_stderr --partial "unknown tracepoint 'sched:sched_swatch'; \`armprof list sched\` shows"
	assert_json 'any(.events[]; .name == "sched:sched_switch" and .pmu == "tracepoint" and .can_sample)'
}

@test "root is not told to run as root where an exec ends the counting, and -a does count on" {
	build_workload work time_and_faults.c gcc -O1 -pthread
	local work
	work=$(publish "$BATS_FILE_TMPDIR/work" work)
	run --separate-stderr armprof stat -o - --format json -e page-faults setpriv --euid=65534 "$work" 300 3000
	assert_warning low-coverage 'at an exec that changes its user or group ID; count whole CPUs with -a$'
	run --separate-stderr armprof stat -o - --format json -a -e page-faults setpriv --euid=65534 "$work" 0 3000
	assert_json '.events[0].count > 3000'
}
