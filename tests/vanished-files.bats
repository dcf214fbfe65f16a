#!/usr/bin/env bats
# An ordinary user gets names for code whose file is gone, never had a name, or is no longer mapped.
# shellcheck disable=SC2016 # the commands are for the workload's shell

load helpers/common
load helpers/names

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gcc -o steps "$WORKLOADS/names/steps.c"
	gcc -O2 -shared -fPIC -o move.so "$WORKLOADS/names/move_text.c"
	hot app
	hot sha1.so gcc -shared -fPIC -DLIBRARY
	hot none.so gcc -shared -fPIC -DLIBRARY -Wl,--build-id=none
}

setup() {
	cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/{steps,app,*.so} .
}

teardown() {
	[[ ! ${TARGET:-} ]] || kill "$TARGET" 2>/dev/null || true
	assert_no_sanitizer_report
}

@test "a library that is unlinked once it is loaded has its exported names and whole stacks" {
	local id
	for id in sha1 none; do
		cp $id.so plugin.so
		# The recorder is stopped until the file is gone.
		record_until_open memfd:loaded --call-graph auto -m 16M sh -c 'kill -STOP $PPID
			exec ./steps load=./plugin.so "sh=rm plugin.so; kill -CONT $PPID" run=60 wait'
		report_module plugin.so --children
		assert_row '.symbol == "run" and .inclusive_percent > 95'
		assert_json '.events[0].stacks.complete_percent == 100'
		report_module plugin.so --debug-dir .
		assert_share 95 '.symbol == "hot"'
	done
}

@test "a library that is loaded from memory has all its names" {
	record_until_open memfd:plugin ./steps nameless=sha1.so run=60 wait
	report_module memfd:plugin
	assert_share 95 '.symbol == "hot"'
}

@test "a short program that is deleted as it ends is opened in time, also after a quiet spell" {
	record sh -c 'for i in 1 2 3 4 5 6; do cp app t.$i; sleep 0.2; ./t.$i 20; rm t.$i; done'
	report -s module,symbol
	assert_json '[.events[0].rows[] | select(.symbol == "hot")] | length >= 5'
}

@test "many programs that are gone before they are read are summed up" {
	record -m 4M sh -c 'kill -STOP $PPID
		for i in $(seq 12); do cp app t.$i; ./t.$i 8; rm t.$i; done; kill -CONT $PPID'
	report -s comm
	assert_json '[.warnings[] | select(.message | test("^the code of t"))] | length == 3'
	assert_warning missing-symbols '^9 more files'
}

@test "code that was copied to anonymous memory is still its file's" {
	record --call-graph auto -m 16M env LD_PRELOAD=./move.so ./app 100
	report_module app --children
	assert_row '.symbol == "main" and .inclusive_percent > 95'
	report
	refute_row '.module == "[jit]"'
}

@test "and so it is in a process that did so before it was attached to" {
	LD_PRELOAD=./move.so ./app 60000 3>&- &
	TARGET=$!
	wait_until grep -q 'r-xp 00000000 00:00 0 *$' "/proc/$TARGET/maps"
	armprof record -q "${RECORD_WITH[@]}" -p "$TARGET" ./app 100
	report
	assert_share 90 '.symbol == "hot" and .module == "app"'
}
