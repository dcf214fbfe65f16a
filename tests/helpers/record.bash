# For suites that watch a recorder while it runs.
load helpers/common

# has_samples COUNT [FILE]: a recording, finished or not, holds at least that many.
has_samples() {
	local report
	report=$("$ARMPROF_PLAIN" report -i "${2:-armprof.data}" --format json -s comm 2>/dev/null)
	[[ $report ]] && (($(jq '.events[0].samples' <<<"$report") >= $1))
}

# start_recorder ARG...: records in the background, and sets $RECORDER.
start_recorder() {
	env --default-signal armprof record "$@" 2>recorder.log 3>&- &
	RECORDER=$!
}

# finish_recorder: waits for it, and sets $status.
# shellcheck disable=SC2034
finish_recorder() {
	status=0
	wait "$RECORDER" || status=$?
	RECORDER=
}

# A busy workload that leaves its process ID in ./pid, and ends well once ./stop exists.
# shellcheck disable=SC2016,SC2034
SPIN=(sh -c 'echo $$ >pid; while [ ! -e stop ]; do :; done; : >finished')

teardown() {
	[[ -e pid ]] && : >stop
	[[ ${RECORDER:-} ]] && kill -KILL "$RECORDER" 2>/dev/null
	[[ -e pid && ! -e finished ]] && kill "$(<pid)" 2>/dev/null
	assert_no_sanitizer_report
}
