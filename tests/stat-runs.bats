#!/usr/bin/env bats
# Which runs and which threads a count belongs to.
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; jq and inner shells expand their own

load helpers/common

setup_file() {
	build_workload work time_and_faults.c gcc -O1 -g -pthread
	export WORK=$BATS_FILE_TMPDIR/work
}

stat_json() {
	run --separate-stderr armprof stat -o - --format json -e page-faults:u "$@"
}

@test "-r leaves a failed run out of the mean, and says so" {
	stat_json -r 5 sh -c 'echo >>runs; [ "$(wc -l <runs)" != 3 ] || exit 9; exec "$WORK" 0 5000'
	assert_failure 9
	assert_equal "$(wc -l <runs)" 3
	assert_json '.runs == 2 and .exit_status == 9 and (.events[0] | .runs == 2 and .count > 5000 and .stddev < 50)'
	assert_warning low-coverage 'run 3 failed with status 9, so it is left out'
	stat_json -r 5 false
	assert_json '.runs == 1 and .exit_status == 1 and .events[0].count > 0'
}

@test "--per-thread gives a row to a child that outlasts the command, and works with -I" {
	mkfifo ready hold
	stat_json --per-thread sh -c '(: "$(seq 200000)"; echo >ready; read -r _ <hold) >/dev/null 2>&1 & read -r _ <ready'
	echo >hold
	assert_json '.warnings == [] and (.events | length == 3 and .[0].count < 200 and .[1].count > 300)'
	stat_json --per-thread -I 10 "$WORK" 30 1000 2000
	assert_json -s '[.[].events[]] | group_by(.tid) | map(map(.count) | add / 100 | floor) | sort == [10, 20]'
}

@test "--per-thread needs no descriptors for the threads that have ended" {
	run --separate-stderr sh -c 'ulimit -n 40; exec armprof stat -o - --format json --per-thread \
		-e page-faults:u sh -c "for i in \$(seq 100); do /bin/true; done"'
	assert_json '[.events[] | select(.comm == "true" and .count > 0)] | length == 100'
}

@test "--per-thread leaves a command its signals, its job control and its status" {
	stat_json --per-thread sh -c 'sleep 60 & kill -STOP $!
		until grep -q "^State:.[Tt]" /proc/$!/status; do :; done
		trap "kill -KILL $!; exit 5" USR1; kill -USR1 $$; exit 6'
	assert_failure 5
	run -127 armprof stat --per-thread ./absent
}
