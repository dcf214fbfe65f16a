#!/usr/bin/env bats
# Tracepoints and their fields.
# needs root: it mounts tracefs, in a namespace of its own
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; jq and inner shells expand their own

load helpers/common

traced() {
	unshare --mount sh -c 'mountpoint -q /sys/kernel/tracing || mount -t tracefs nodev /sys/kernel/tracing
		exec "$@"' sh "$@"
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	cp /bin/true one
	cp /bin/true $'t\ewo'
	export EXECS='./one; for i in $(seq 40); do ./t?wo; done; ./one; ./one' DATA=$PWD/execs.data
	traced armprof record -q -o "$DATA" -e sched:sched_process_exec,sched:sched_process_exit sh -c "$EXECS"
}

@test "every hit is a sample by default, and its fields are sort keys" {
	report -i "$DATA" -s filename
	assert_json '.events[0] | .samples == 45 and .count == 45 and
		(.rows[:2] | map([.["field:filename"], .samples])) == [["./t\u001bwo", 40], ["./one", 3]]'
	assert_json '.events[1].rows | map([.["field:filename"], .samples]) == [[null, 45]]'
	run armprof report -i "$DATA" --event sched:sched_process_exit -s sched_process_exit.comm,prio -q
	assert_line --regexp '^Percent +Samples +comm +prio$'
	assert_line --regexp '^ +88\.89% +40 +t\\x1bwo +1[0-9][0-9]$'
	run -2 armprof report -i "$DATA" -s file_name
	assert_output --partial "'file_name' is neither a sort key nor a field; these tracepoints have filename, pid"
}

@test "script prints the fields, and pages and exports do not" {
	run armprof script -i "$DATA" -G
	assert_line --regexp '^ +one +([0-9]+) \[[0-9]+\] +[0-9.]+: sched:sched_process_exec: filename=./one pid=[0-9]+ old_pid=[0-9]+$'
	assert_line --partial 'filename=./t\x1bwo pid='
	armprof flame -i "$DATA" -o page.html
	armprof export -i "$DATA" --format perf -o perf.data
	run -1 grep -a old_pid= page.html perf.data
}

@test "the fields of a perf.data read as perf prints them" {
	cd "$BATS_FILE_TMPDIR"
	traced perf record -q -o perf.data -e sched:sched_process_exec sh -c './one; ./one'
	assert_equal "$(armprof script -i perf.data -F event,trace | xargs)" "$(perf script -i perf.data -F event,trace | xargs)"
}
