#!/usr/bin/env bats
# What is measured, and when: several events, attaching, CPUs, the schedule, the workload's state.
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; jq and inner shells expand their own

load helpers/common

setup_file() {
	build_workload work time_and_faults.c gcc -O1 -g -pthread
	build_workload churn thread_churn.c gcc -O1 -g -pthread
	export WORK=$BATS_FILE_TMPDIR/work CHURN=$BATS_FILE_TMPDIR/churn
}

teardown() {
	[[ ! ${TARGET:-} ]] || kill -KILL "$TARGET" 2>/dev/null || true
	assert_no_sanitizer_report
}

start_target() {
	"$@" >target.out 3>&- &
	TARGET=$!
}

start_spinning() {
	start_target "$WORK" 60000 1
	wait_until grep -qx work "/proc/$TARGET/comm"
}

start_churn() {
	start_target "$CHURN" "$@"
	wait_until grep -q ready target.out
}

@test "time and page faults in one recording each put their own function on top" {
	armprof record -q -e cpu-clock,page-faults/period=10/ "$WORK" 200 3000
	report
	assert_json '[.events[].rows[0].symbol] == ["take_time", "take_faults"]'
}

@test "page-fault samples match the count with -c 1 and -c 100" {
	for period in 1 100; do
		armprof record -q -e page-faults -c $period taskset -c 0 "$WORK" 0 $((period > 1 ? 10000 : 400))
		report --symbol take_faults
		assert_json --argjson period $period '.lost == 0 and
			(.events[0].rows[0].samples - if $period > 1 then 100 else 400 end | fabs) <= 2'
	done
}

@test "-d warns if no event has data addresses" {
	run armprof record -d -e cpu-clock true
	assert_output --regexp 'cpu-clock supplies no data addresses.*no-data-address'
	run armprof record -d -e cpu-clock,page-faults true
	refute_output --partial no-data-address
}

@test "-p names what was already running, and leaves it running" {
	start_spinning
	armprof record -q -p "$TARGET" --duration 300ms
	report
	assert_json '.events[0].rows[0].symbol == "take_time"'
	run armprof stat --per-thread --format json -e task-clock -t "$TARGET" -- sleep 0.1
	assert_json --argjson tid "$TARGET" '.events | map([.tid, .comm, .count > 0]) == [[$tid, "work", true]]'
	kill -0 "$TARGET"
}

@test "SIGTERM, and the target's exit, end an attached measurement with status 0" {
	start_spinning
	run armprof stat -p "$TARGET" -- sh -c 'kill $PPID; exec sleep 60'
	assert_success
	kill -0 "$TARGET"
	run armprof stat -p "$TARGET" -- sh -c "kill $TARGET; exec sleep 60"
	assert_success
}

@test "attaching to 1,000 threads works under a soft limit of 1,024 files, or names the limit" {
	start_churn 1000 100000
	run bash -c 'ulimit -n 512; exec armprof record -p "$0" true' "$TARGET"
	assert_failure 125
	assert_output --regexp '512 open files.*ulimit -n'
	ulimit -Sn 1024
	run armprof stat --per-thread --format json -e page-faults -p "$TARGET" -- \
		sh -c "kill -USR1 $TARGET; exec sleep 60"
	assert_json '[.events[] | select(.count >= 20)] | length == 1000'
}

@test "of 1,000 threads that come and go, every living one is sampled, and none twice" {
	start_churn 1000 1000
	sleep 0.6 # until the first ones end
	ulimit -Sn 1024
	armprof record -q -e page-faults -c 1 --call-graph none -m 2M -p "$TARGET" -- \
		sh -c "kill -USR1 $TARGET; exec sleep 60"
	wait "$TARGET"
	report -s tid --symbol touch_pages
	assert_json '.lost == 0 and (.events[0].rows | length == 1000 and all(.samples == 20))'
}

@test "--control switches the events, and what was mapped while they were off has names" {
	mkfifo ctl ack
	run armprof record -e page-faults -c 1 --call-graph none -D -1 --control fifo:ctl,ack bash -c '
		tell() { echo "$1" >ctl; read -r answer <ack; echo "$1 $answer"; }
		"$WORK" 0 1000; tell enable; "$WORK" 0 200; tell disable; "$WORK" 0 1000
		tell enabel'
	assert_success
	assert_line 'enable ack'
	assert_line 'enabel unknown'
	report --symbol take_faults
	assert_json '.events[0].rows[0].samples | . >= 200 and . <= 202'
}

@test "the answer to stop waits for a script that opens the FIFO late" {
	mkfifo ctl ack
	start_target armprof stat -o counts --control fifo:ctl,ack -e page-faults:u -p $$ sleep 60
	echo stop >ctl
	sleep 0.1
	run timeout 5 head -n1 ack
	assert_output ack
	wait "$TARGET"
}

@test "-D starts late, and --duration counts from there" {
	armprof record -q -D 200 --duration 200ms "$WORK" 60000 1
	report
	assert_json '.exit_status == null and .duration_ns >= 200e6 and .events[0].rows[0].symbol == "take_time"'
	run -0 armprof stat --format json --duration 50ms -e page-faults:u sleep 60
	assert_json '.exit_status == null'
	run armprof stat --format json -D 60s -e page-faults true
	assert_json '.events[0] | .status == "not-counted" and .count == null'
}

@test "a command that outlasts --duration is killed, and one that outlasts a signal is left" {
	armprof stat -o left sh -c 'trap "" TERM; echo $$ >pid; kill $PPID; exec sleep 60' >out 2>&1 3>&- &
	local signalled=$! ended=0
	run armprof stat --duration 500ms sh -c 'trap "" TERM; echo $$ >killed; exec sleep 60'
	TARGET=$(<pid)
	assert_success
	assert [ ! -e "/proc/$(<killed)" ]
	wait "$signalled" || ended=$?
	assert_equal "$ended" 143
	grep -q "still runs as pid $TARGET" out
	kill -0 "$TARGET"
}

@test "the workload has the same signals, limits, descriptors and input as without armprof" {
	show() {
		trap '' USR1 CHLD
		ulimit -Sn 500
		ulimit -Sl 64
		"$@" grep -E '^Sig(Blk|Ign)|open files|locked' /proc/self/status /proc/self/limits
		"$@" ls /proc/self/fd
		echo input | "$@" cat
	}
	for command in 'record -q' 'stat -r2 -o counts'; do
		# shellcheck disable=SC2086
		assert_equal "$(show armprof $command 2>/dev/null | sort -u)" "$(show env | sort -u)"
	done
}

@test "a workload reads its terminal, and decides for itself what Ctrl-C means" {
	run /usr/bin/python3 - <<-'END'
		import os, pty
		pid, terminal = pty.fork()
		if not pid:
		    os.execlp("env", "env", "--default-signal", "armprof", "stat", "-o", "counts", "sh", "-c",
		              'trap "echo caught" INT; echo ready; until read -r line; do :; done; exit "$line"')
		seen = b""
		for wanted, reply in (b"ready", b"\x03"), (b"caught", b"42\n"):
		    while wanted not in seen:
		        seen += os.read(terminal, 100)
		    os.write(terminal, reply)
		print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
	END
	assert_output 42
}

@test "SIGUSR1 is passed on to the workload, and measuring goes on" {
	run armprof stat -o counts sh -c 'trap "exit 42" USR1; (kill -USR1 $PPID); for _ in $(seq 200); do sleep 0.05; done'
	assert_failure 42
	assert [ -s counts ]
}

@test "a process of -p that is gone is named, and the others are measured" {
	run armprof stat --format json -e page-faults -p $$,2147483647 true
	assert_success
	assert_json 'any(.warnings[]; .message | test("no such process: 2147483647"))'
}

@test "a daemon that the workload leaves behind is neither waited for nor harmed" {
	armprof record -q sh -c 'sleep 60 >/dev/null 2>&1 3>&- & echo $! >pid'
	TARGET=$(<pid)
	kill -0 "$TARGET"
}
