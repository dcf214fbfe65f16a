# needs root: kernel frames, registers at switches, and tracefs in a private mount namespace
# shellcheck disable=SC2016 # the filters are jq's
load helpers/common
load helpers/waits

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload waits waits.c gcc -O2 -g -pthread
	unshare --mount sh -c 'mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing
		armprof record -q --wall ./waits 200 >truth.json'
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
}

@test "known waits have their functions, times and objects" {
	assert_known_waits armprof.data truth.json
}

@test "time spent computing includes the waits for a CPU" {
	assert_times armprof.data truth.json compute
}

@test "waits have kernel frames and wakers" {
	wall_report armprof.data -s module --state blocked --focus read_pipe
	assert_json '.events[0].rows[0].module == "[kernel]"'
	assert_wakers_are_named armprof.data truth.json
}

@test "waits too short to be read have their stacks from the switch" {
	armprof record -q --wall -F 100 -o short.data ./waits 1 >/dev/null
	wall_report short.data -s state --state blocked --focus nap_often
	assert_json '.events[0].rows[0].samples >= 4'
}

@test "when the ring overflows, the loss is told and later waits are right" {
	build_workload switches ../bench/switches.c gcc -O2 -pthread
	armprof record -q --wall -m 16 -o lost.data \
		sh -c 'kill -STOP $PPID; ./switches 500; kill -CONT $PPID; ./waits 200 >after.json'
	wall_report lost.data -s comm
	assert_warning lost-samples 'switches were lost'
	assert_json '.duration_ns as $whole | all(.events[0].rows[]; .self <= $whole)'
	assert_times lost.data after.json take_lock read_pipe
}
