# report --timeline on live runs. A machine that is busy with other work makes true stalls.

load ../helpers/common
load ../helpers/timeline

setup_file() {
	build_workload hiccups hiccups.c
}

# assert_hiccups STALLED_FUNCTION RECORD_OPTION...
assert_hiccups() {
	local spike spike_end stall stall_end
	armprof record -q "${@:2}" "$BATS_FILE_TMPDIR/hiccups" 10 200 200 >truth
	read -r spike spike_end stall stall_end <truth
	report --timeline
	assert_span spike rebuild_index "$spike" "$spike_end"
	assert_span stall "$1" "$stall" "$stall_end"
}

@test "a spike and a stall of 200 ms in 10 s are found within 100 ms" {
	assert_hiccups "" -e cpu-clock:u
}

@test "with --wall the stall is named too" {
	assert_hiccups await_backend --wall
}

@test "twenty steady runs give at most one span" {
	spans=0
	for _ in {1..10}; do
		for option in --event=cpu-clock --wall; do
			armprof record -q $option "$BATS_FILE_TMPDIR/hiccups" 5
			report --timeline
			spans=$((spans + $(jq '.events[0].timeline.spans | length' <<<"$output")))
		done
	done
	echo "# $spans spans" >&3
	assert_between $spans 0 1
}
