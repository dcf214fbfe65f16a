#!/usr/bin/env bats
# A sample is named from the file that ran at its moment, whatever the path means later or elsewhere.

load helpers/common
load helpers/names

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gcc -o steps "$WORKLOADS/names/steps.c"
	hot old gcc -static -DHOT=old
	hot new gcc -static -DHOT=new -DSALT=2
	hot old.so gcc -shared -fPIC -DLIBRARY -DHOT=old
	hot new.so gcc -shared -fPIC -DLIBRARY -DHOT=new -DSALT=2
	hot old-no-id gcc -Wl,--build-id=none -DHOT=old
	hot new-no-id gcc -Wl,--build-id=none -DHOT=new -DSALT=2
}

setup() {
	cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/{steps,old*,new*} .
}

@test "rebuilt after the run: the recorded names, no lines, and binary-changed" {
	for suffix in '' -no-id; do
		cp "old$suffix" app
		record ./app 50
		cp "new$suffix" app
		report_module app -s pc
		assert_share 90 '.symbol == "old" and .line == null'
		assert_warning binary-changed "$PWD/app is not the build that was recorded"
	done
}

@test "replaced or deleted while it runs: the names of the code that ran" {
	for change in 'mv new-no-id app' 'rm app'; do
		cp old-no-id app
		# The recorder is stopped until the change is made.
		record_until_open '/app \(deleted\)' sh -c "exec 4<&0; kill -STOP \$PPID
			./app 40 wait <&4 & until [ /proc/\$!/exe -ef app ]; do sleep 0.01; done
			$change; kill -CONT \$PPID; wait"
		report_module app
		assert_share 90 '.symbol == "old"'
	done
}

@test "replaced before the recorder could look: no names, and binary-changed" {
	for change in 'cp new-no-id app' 'rm app; cp new-no-id app'; do
		cp old-no-id app
		record sh -c "kill -STOP \$PPID; ./app 15; $change; kill -CONT \$PPID"
		report_module app
		assert_share 100 '.symbol_address == null'
		assert_warning binary-changed "$PWD/app"
	done
}

@test "a library overwritten or truncated in place before the recorder could look: the same" {
	local -A warning=(['cp new.so lib.so']=binary-changed [': >lib.so']=missing-symbols)
	for change in "${!warning[@]}"; do
		cp old.so lib.so
		record --call-graph auto,2k sh -c "kill -STOP \$PPID
			./steps load=./lib.so run=15 'sh=$change'; kill -CONT \$PPID"
		report_module lib.so
		assert_share 100 '.symbol_address == null'
		assert_warning "${warning[$change]}" "$PWD/lib.so is (not the file|too short)"
	done
}

@test "a library overwritten or truncated in place after its names were recorded keeps them" {
	local named='until armprof report -s symbol --format csv | grep -qw old; do sleep 0.1; done'
	for change in 'cp new.so lib.so' ': >lib.so'; do
		rm -f armprof.data
		cp old.so lib.so
		record --call-graph auto timeout 60 ./steps load=./lib.so run=50 "sh=$named; $change"
		report_module lib.so
		assert_share 90 '.symbol == "old"'
	done
}

@test "one path, two builds in turn" {
	cp old app
	record_until_open "$PWD/app" sh -c './app 100 wait; rm app; cp new app; ./app 100'
	report_module app
	assert_share 40 '.symbol == "old"'
	assert_share 40 '.symbol == "new"'
}

@test "another library at the same address" {
	run record ./steps load=./old.so run=150 unload load=./new.so run=50
	assert_success
	assert_equal "${lines[0]}" "${lines[1]}"
	report
	assert_share 65 '.symbol == "old" and .module == "old.so"'
	assert_share 20 '.symbol == "new" and .module == "new.so"'
}

@test "fork without exec, and then exec" {
	record ./steps load=./old.so fork run=100 exec=./new
	report
	assert_share 40 '.symbol == "old" and .module == "old.so"'
	assert_share 40 '.symbol == "new" and .module == "new"'
}
