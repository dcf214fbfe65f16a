#!/usr/bin/env bats
# A started command gets each signal once, and a crash is told from a lack of memory.
# shellcheck disable=SC2016 # inner shells expand their own

load helpers/record

setup_file() {
	build_workload count-signals count_signals.c
}

# count_after SIGNAL SIGN...: sends it once for each sign, "-" being to the group and "" to armprof.
count_after() {
	local signal=$1 sent=0
	rm -f got
	setsid env --default-signal "${PROGRAM[@]:-armprof}" "${MEASURE[@]}" "$BATS_FILE_TMPDIR/count-signals" >got 3>&- &
	RECORDER=$!
	has_lines() { (($(wc -l <got) >= $1)); }
	wait_until has_lines 1
	for sign in "${@:2}"; do
		kill -"$signal" -- "$sign$RECORDER"
		wait_until has_lines $((++sent + 1))
		wait_until grep -qE '^ShdPnd:\s+0+$' "/proc/$RECORDER/status"
		sleep 0.2 # armprof drops a repeat for a moment, as the kernel does with a pending signal
	done
	# armprof passes signals on in order, so no earlier one comes after this.
	kill -USR2 "$RECORDER"
	finish_recorder
	assert_equal "$status $(wc -l <got)" "0 $((sent + 1))"
}

@test "a signal to the process group reaches the command once, and so does one to armprof alone" {
	MEASURE=(record -q -e cpu-clock:u)
	count_after TERM - '' -
	count_after INT -
	MEASURE=(stat -o counts)
	count_after HUP -
	count_after USR1 '' - ''
}

@test "a signal to the group comes once where there is no cat" {
	cat >no-cat.c <<-'END'
		#define _GNU_SOURCE
		#include <dlfcn.h>
		#include <errno.h>
		#include <string.h>
		int posix_spawn(void *pid, const char *path, void *a, void *b, void *c, void *d)
		{
			__typeof__(posix_spawn) *next = dlsym(RTLD_NEXT, "posix_spawn");
			return strstr(path, "/cat") ? ENOENT : next(pid, path, a, b, c, d);
		}
	END
	gcc -shared -fPIC -o no-cat.so no-cat.c
	PROGRAM=(LD_PRELOAD="$PWD/no-cat.so" "$ARMPROF_PLAIN")
	MEASURE=(stat -o counts)
	count_after TERM - '' -
}

@test "--control stop ends the measuring, waits for the command and keeps its status" {
	mkfifo ctl ack
	build_workload work time_and_faults.c gcc -O1 -g -pthread
	run -7 armprof record -e page-faults:u -c 1 --call-graph none --control fifo:ctl,ack bash -c '
		tell() { echo "$1" >ctl; read -r _ <ack; }
		"$0" 0 100; tell stop; "$0" 0 300; tell enable; "$0" 0 300; exit 7' "$BATS_FILE_TMPDIR/work"
	report --symbol take_faults
	assert_json '.exit_status == 7 and (.events[0].rows[0].samples | . >= 100 and . <= 102)'
}

@test "a crash is no lack of memory, whatever errno holds" {
	cat >stale.c <<-'END'
		#include <errno.h>
		#include <unistd.h>
		int isatty(int fd) { errno = ENOMEM; return *(volatile int *)0; }
	END
	gcc -shared -fPIC -o stale.so stale.c
	record true
	ulimit -c 0
	run -139 env LD_PRELOAD="$PWD/stale.so" "$ARMPROF_PLAIN" report
	refute_output --partial memory
}
