#!/usr/bin/env bats
# What -p means: a process with its descendants, or every process of a name.
# shellcheck disable=SC2016 # jq and inner shells expand their own

load helpers/common

setup_file() {
	build_workload prefork prefork.c gcc -O1 -g
}

teardown() {
	for master in "${MASTERS[@]}"; do kill -KILL -- "-$master"; done
	assert_no_sanitizer_report
}

has_said() {
	(($(grep -c "$1" said) == 2 * ${#MASTERS[@]}))
}

# start_server NAME
start_server() {
	cp -n "$BATS_FILE_TMPDIR/prefork" "$1"
	"./$1" >>said 3>&- &
	MASTERS+=($!)
	disown
	wait_until has_said ready
}

# serve ARMPROF_ARG...: measures while every worker serves.
serve() {
	armprof "$@" -- sh -c 'for master; do kill -USR1 "-$master"; done
		until [ "$(grep -c served said)" = $((2 * $#)) ]; do sleep 0.02; done' - "${MASTERS[@]}"
}

assert_workers_sampled() {
	report -s pid --symbol serve
	assert_json --argjson workers "$1" \
		'.events[0].rows | length == $workers and all(.samples >= 100 and .samples <= 102)'
}

FAULTS=(-q -e page-faults:u -c 1 --call-graph none)

@test "-p samples the workers that a master already has, and their children" {
	start_server server
	serve record "${FAULTS[@]}" -p "${MASTERS[0]}"
	assert_workers_sampled 2
}

@test "their CPU time counts once, whether they stay or are waited for" {
	start_server server
	run serve stat --format json -e task-clock -p "${MASTERS[0]}"
	# 400 ms, less or more a tick of 10 ms for each reading of user and system time.
	assert_json '.user_ns + .system_ns | . >= 360e6 and . <= 460e6'
	assert_json '.events[0].count >= 380e6'
}

@test "-i leaves them out" {
	start_server server
	run serve stat --format json -e page-faults:u -i -p "${MASTERS[0]}"
	assert_json '.events[0].count < 100 and .user_ns + .system_ns <= 20e6'
}

@test "-p NAME is every process of that name, each once" {
	start_server "srv $$"
	start_server "srv $$"
	serve record "${FAULTS[@]}" -p "${MASTERS[0]}, srv $$"
	assert_workers_sampled 4
	assert_json --arg name "srv $$" '.command | startswith("process " + $name)'
}

@test "a name may be longer than the kernel keeps, a script's, or a program's path" {
	local name=a-rather-long-name-$$
	start_server "$name"
	printf '#!/bin/sh\n./%s >>said\n:\n' "$name" >"$name.sh"
	chmod +x "$name.sh"
	threads_of() {
		armprof stat --per-thread -x, -o - -e page-faults:u -p "$1" true | wc -l
	}
	assert_equal "$(threads_of "$name") $(threads_of "./$name")" '4 4'
	run -0 armprof stat --per-thread --format json -o rows -e page-faults:u -p "$name" true
	run -0 cat rows
	assert_warning shared-rows 'the one that started it'
	run -125 armprof stat -p "$name.sh" true
	assert_output --partial "no process is called '$name.sh'"
	printf '#!/bin/sh\necho ready; echo ready; read -r _ <fifo\n' >"$name.sh"
	mkfifo fifo
	setsid "./$name.sh" >>said 3>&- &
	MASTERS+=($!)
	disown
	wait_until has_said ready
	assert_equal "$(threads_of "$name.sh")" 1
}

@test "armprof does not measure itself as a descendant of its shell" {
	run sh -c 'armprof stat --per-thread --format json -e page-faults:u -p $$ true; :'
	assert_json '[.events[].comm] == ["sh"]'
}
