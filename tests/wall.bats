# record --wall as an ordinary user, and the views of its event.
# shellcheck disable=SC2016,SC2034 # the filters are jq's, and `record` reads RECORD_WITH
load helpers/common
load helpers/waits

RECORD_WITH=(--wall)

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload waits waits.c gcc -O2 -g -pthread
	build_workload framed waits.c gcc -O0 -g -pthread
	build_workload idlers idlers.c gcc -O2 -g -pthread
	record -o framed.data ./framed 300 >framed.json &
	record -o waits.data ./waits 300 >waits.json
	wait $!
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	D=$BATS_FILE_TMPDIR
}

teardown() {
	[[ ! ${IDLERS:-} ]] || kill "$IDLERS" 2>/dev/null || true
	assert_no_sanitizer_report
}

all_sleep() {
	! grep -qv ') S ' /proc/"$IDLERS"/task/*/stat
}

# start_idlers COUNT: they end when descriptor 7 is closed.
start_idlers() {
	mkfifo input
	"$D/idlers" "$1" <input >port 3>&- &
	IDLERS=$!
	exec 7>input
	wait_until test -s port
	wait_until all_sleep
}

@test "known waits have their functions, times and objects" {
	assert_known_waits "$D/waits.data" "$D/waits.json"
}

@test "the same where frames are addressed from a frame pointer, which /proc does not give" {
	assert_known_waits "$D/framed.data" "$D/framed.json"
}

@test "a frame whose size varies is given no false caller" {
	build_workload varying varying_frame.c gcc -O0 -g
	record "$D/varying"
	run -0 --separate-stderr armprof export --format folded --state blocked
	assert_line --regexp ';(main|\[truncated\]);sleep_in_grown_frame;usleep'
	refute_output --partial decoy
}

@test "running time is the thread's CPU time, and has its function" {
	wall_report "$D/waits.data" -s state --focus compute
	assert_json --slurpfile truth "$D/waits.json" '.events[0].rows[0] | .state == "running" and
		.self / ($truth[] | select(.function == "compute").cpu_ns) > 0.9'
}

@test "wall-clock comes first, beside other events" {
	record -e page-faults:u "$D/waits" 1 >/dev/null
	report -s state
	assert_json '[.events[].name] == ["wall-clock", "page-faults:u"] and .events[0].unit == "ns" and
		[.events[1].rows[].state] == [null]'
}

@test "the default screen goes by thread, and ranks waits by time, not by number" {
	run -0 armprof report -i "$D/waits.data"
	assert [ "${#lines[@]}" -le 24 ]
	assert_output --regexp 'waits \([0-9]+\): [0-9.]+ s, [0-9]+% running.*% blocked
.* 1  nap < nap_once < main: clock_nanosleep
.* 1  take_lock < main: pthread_mutex_lock, held by helper .*
.* 6  nap < nap_often < main: clock_nanosleep
.*helper \([0-9]+\): '
}

@test "a span cuts a wait, and time quanta share it" {
	local start
	start=$(jq 'select(.function == "nap_once").start / 1e9' "$D/waits.json")
	wall_report "$D/waits.data" -s wait --time "$(jq -r '"\(. + 0.5),\(. + 0.75)"' <<<"$start")"
	assert_json '.events[0].rows | length == 1 and (.[0].self - 250e6 | fabs) < 1e4'
	wall_report "$D/waits.data" -s time --time-quantum 100ms --focus nap_once --state blocked
	assert_json '.events[0].rows[1:-1] | length >= 10 and all(.self == 100e6)'
}

@test "trees, flame graphs and exports weigh the waits" {
	run -0 armprof report -i "$D/waits.data" --tree caller --state blocked
	assert_output --regexp 'nap_once.*take_lock.*read_pipe.*nap_often'
	run -0 armprof flame -i "$D/waits.data" -o flame.svg
	run -0 grep -c nap_once flame.svg
	run -0 armprof script -i "$D/waits.data" -G --state blocked --focus read_pipe
	assert_output --regexp 'wall-clock: blocked in read pipe'
	run -0 armprof export -i "$D/waits.data" --format pprof -o waits.pb.gz
	run -0 zgrep -ac 'held by helper' waits.pb.gz
}

@test "diff's gate fails for a longer sleep, and not for the same" {
	record -o short.data sleep 0.2
	record -o long.data sleep 1
	run -0 armprof diff --fail-above 50 short.data short.data
	run -1 armprof diff --fail-above 50 short.data long.data
}

@test "one wait that is a little longer is no certain change" {
	record -o short.data sleep 0.8
	record -o long.data sleep 1
	run -2 --separate-stderr armprof diff --fail-above 2 --format json short.data long.data
	assert_json '.gate == "inconclusive" and (.events[0].rows[0] | .error > 0.2 * .old)'
}

@test "the heading says how much of the time has no stack" {
	record --call-graph fp sh -c 'for i in $(seq 150); do /bin/true; done'
	report -s state
	assert_json '.events[0].stacks | .unseen_percent > 5 and .unseen_percent <= 100'
	run -0 armprof report -v -s state
	unwrap
	assert_output --regexp '[0-9]+% of the time without a stack'
	refute_output --partial '100% of stacks'
	# A warning gives the same figure as the heading.
	assert_equal "$(grep -oE '[0-9.]+% of (stacks complete|the stacks are whole)' <<<"$output" |
		awk '{ print $1 + 0 }' | sort -u | wc -l)" 1
}

@test "attaching finds threads that were asleep before, and interrupts none" {
	start_idlers 40
	record -p "$IDLERS" --duration 1s
	report -s tid,state
	assert_json '.duration_ns as $whole | .events[0].rows |
		length == 42 and all(.state == "blocked" and .self <= $whole and .self > 0.9 * $whole)'
	report -s wait --comm listener --focus await_client
	assert_json --arg port "$(<port)" '[.events[0].rows[].wait] == ["accept TCP port \($port)"]'
	run -0 armprof report
	assert_output --regexp 'idlers \([0-9]+\).*await_input < main: epoll_wait'
	assert_output --regexp 'pool-[0-9]+ and 39 alike: [^:]*100% blocked[^:]* 40  await_work: '
	exec 7>&-
	wait "$IDLERS"
}

@test "with -t, other threads are left out; after --delay, so is the time before" {
	start_idlers 2
	record -t "$IDLERS" --duration 200ms
	report -s tid
	assert_json --argjson pid "$IDLERS" '[.events[0].rows[].tid] == [$pid]'
	record --delay 500 sleep 2
	report -s wait
	assert_json '.duration_ns as $whole | .events[0].rows[0] |
		.wait == "clock_nanosleep" and .self <= $whole and .self > 0.5 * $whole'
}

@test "a wait that is under way survives the recorder's death" {
	start_idlers 0
	armprof record -q --wall -p "$IDLERS" 3>&- &
	wait_until sh -c 'armprof report -s wait 2>/dev/null | grep -q epoll_wait'
	kill -KILL $!
	report -3 -s wait
	assert_json 'any(.events[0].rows[]; .wait == "epoll_wait")'
}

@test "what an ordinary user cannot see is said" {
	[[ $(id -u) != 0 ]] || skip "perf_event_paranoid leaves this host no ordinary user"
	wall_report "$D/waits.data"
	assert_warning unseen-waits 'wake-ups are not marked.*as root'
}

@test "a kernel without switch records gives the running time, and says that the rest is a guess" {
	mkdir machine
	MACHINE=$PWD/machine TRAITS=lacks-switches LD_PRELOAD=$(shim described-machine) \
		"$ARMPROF_PLAIN" record -q --wall "$D/waits" 100 >truth.json
	assert_lives_add_up armprof.data truth.json
	assert_warning unseen-waits 'Linux 4.3'
	wall_report armprof.data -s symbol --state running
	assert_json '.events[0].rows[0].symbol == "compute"'
	wall_report armprof.data -s symbol --state blocked
	assert_json '[.events[0].rows[].symbol] == ["[unknown]"]'
}

@test "a run that mostly waits points to --wall" {
	armprof record -q -e cpu-clock:u "$D/waits" 50 >/dev/null
	run -0 armprof report
	assert_output --regexp '[0-9]+% off CPU.*record --wall'
	run -2 armprof report --state blocked
	assert_output --partial 'record with --wall'
}

@test "what --wall cannot do is refused" {
	run -125 armprof record --wall -a true
	assert_output --partial 'give a command, -p or -t'
	run -125 armprof record --wall --call-graph dwarf true
	assert_output --partial 'leave out --call-graph dwarf'
	run -2 armprof report -i "$D/waits.data" --state asleep
	assert_output --partial 'running, runnable, blocked'
}
