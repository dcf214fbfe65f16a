#!/usr/bin/env bats
# Tracepoints on 32-bit and 64-bit kernels.

load ../helpers/guest

@test "script prints the same fields as perf for sched:sched_switch, here and on the board" {
	local theirs
	for boot in armhf arm64; do
		guest $boot
		guest_step theirs
		assert_line --regexp 'prev_comm=napper prev_pid=[0-9]+ prev_prio=120 prev_state=S ==> next_comm='
		theirs=$(tr -s ' ' <<<"$output")
		guest_step ours
		assert_equal "$(tr -s ' ' <<<"$output")" "$theirs"
		run --separate-stderr armprof script -i switch.data --comm napper -F comm,tid,event,trace
		assert_equal "$(tr -s ' ' <<<"$output")" "$theirs"
	done
}
