# What is left when the recorder is interrupted, killed or cannot write.
# threads: the recorder drains, works and syncs at once
load helpers/record

# Lets the workload end by itself, which it can only if it was neither killed nor stopped.
assert_workload_carries_on() {
	assert [ ! -e finished ]
	touch stop
	wait_until test -e finished
}

assert_partial_with_names() {
	report -3 "$@"
	assert_warning damaged-recording unfinished
	assert_json '.events[0].rows | any(.symbol | test("^[a-z_]+$"))'
}

@test "Ctrl-C, SIGTERM and SIGHUP leave a complete recording" {
	local signal
	for signal in INT TERM HUP; do
		rm -f armprof.data
		start_recorder "${SPIN[@]}"
		wait_until has_samples 1
		kill -"$signal" "$RECORDER"
		finish_recorder
		report
		assert_json '.events[0].samples > 0'
	done
}

@test "a recorder killed after 3 s leaves 2 s of samples, with names" {
	start_recorder -e cpu-clock "${SPIN[@]}"
	wait_until test -e pid
	sleep 3
	kill -KILL "$RECORDER"
	finish_recorder
	assert_workload_carries_on
	assert_partial_with_names
	report -3 --time +2s,
	assert_json '.events[0].rows != [] and .duration_ns >= 2e9'
}

@test "a file-size limit ends the recording with the remedy, and what was written reads" {
	run bash -c 'ulimit -f 16; armprof record -F 3000 "$@" >/dev/null 2>log 3>&-' - "${SPIN[@]}"
	assert_failure 125
	assert_regex "$(<log)" 'cannot write to armprof.data: File too large.*ulimit -f'
	assert_regex "$(<log)" "can be reported: armprof report.*carries on, unmeasured, as pid $(<pid)"
	assert_workload_carries_on
	assert_partial_with_names
}

@test "a full disk does the same" {
	mkdir small
	# shellcheck disable=SC2016 # the inner shell expands these
	run unshare --map-root-user --mount bash -c 'mount -t tmpfs -o size=16k none small
		armprof record -F 3000 -o small/data "$@" >/dev/null 2>log 3>&-
		status=$?; cp small/data .; exit $status' - "${SPIN[@]}"
	assert_failure 125
	assert_regex "$(<log)" 'No space left on device; free some space'
	assert_workload_carries_on
	assert_partial_with_names -i data
}

@test "when the reader of -o - goes away, armprof exits 125 and the workload carries on" {
	mkfifo stream
	head -c 1000 stream >/dev/null 3>&- &
	start_recorder -o - "${SPIN[@]}" >stream
	finish_recorder
	assert_equal "$status" 125
	assert_regex "$(<recorder.log)" 'reader has gone away'
	assert_workload_carries_on
}

@test "when the reader of -o - stalls, armprof waits for it, but a later signal ends the wait" {
	mkfifo stream
	exec 8<>stream
	# ThreadSanitizer runs no signal handler until a write returns.
	PATH=${ARMPROF_PLAIN%/*}:$PATH start_recorder -o - --call-graph dwarf "${SPIN[@]}" >stream 8>&-
	wait_until test -e pid
	dd if=/dev/zero of=stream bs=1 oflag=nonblock 2>/dev/null || true # until it is full
	touch stop
	wait_until test -e finished
	kill "$RECORDER"
	sleep 0.2
	kill -0 "$RECORDER"
	is_gone() { ! kill "$RECORDER" 2>/dev/null; }
	wait_until is_gone
	finish_recorder
	assert_equal "$status" 143
}

@test "the file and its folder are synced while recording, and a slow disk costs no samples" {
	LD_PRELOAD=$(shim slow-sync) "$ARMPROF_PLAIN" record -q --duration 2 "${SPIN[@]}" 2>log
	assert_regex "$(<log)" $'synced file\n.*synced folder\n.*synced file'
	report
	assert_json '.lost == 0 and all(.warnings[]; .code != "truncated-stacks")'
}
