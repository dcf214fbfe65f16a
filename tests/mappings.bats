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

# How soon the recorder gets to a file is a race, and either outcome is honest.
assert_old_names_or_warning() {
	report
	refute_row '.symbol == "new"'
	assert_json 'any(.events[0].rows[]; .symbol == "old")
		or any(.warnings[]; .code == "binary-changed")'
}

@test "rebuilt after the run: the recorded names, no lines, and binary-changed" {
	for suffix in '' -no-id; do
		cp "old$suffix" app
		record ./app 50
		cp "new$suffix" app
		report_module app -s pc
		assert_share 50 '.symbol == "old" and .line == null'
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
		assert_share 75 '.symbol == "old"'
	done
}

@test "replaced as soon as it has ended: never the new names" {
	for change in 'cp new-no-id app' 'rm app; cp new-no-id app'; do
		cp old-no-id app
		record sh -c "./app 15; $change"
		assert_old_names_or_warning
	done
}

@test "a library that is overwritten or truncated in place: never the new names, and no crash" {
	for change in 'cp new.so lib.so' ': >lib.so'; do
		cp old.so lib.so
		record --call-graph auto ./steps load=./lib.so run=150 "sh=$change"
		assert_old_names_or_warning
	done
}

@test "one path, two builds in turn" {
	cp old app
	record_until_open "$PWD/app" sh -c './app 50 wait; rm app; cp new app; ./app 50'
	report_module app
	assert_share 20 '.symbol == "old"'
	assert_share 20 '.symbol == "new"'
}

@test "another library at the same address" {
	run record ./steps load=./old.so run=150 unload load=./new.so run=50
	assert_success
	assert_equal "${lines[0]}" "${lines[1]}"
	report
	assert_share 50 '.symbol == "old" and .module == "old.so"'
	assert_share 10 '.symbol == "new" and .module == "new.so"'
}

@test "fork without exec, and then exec" {
	record ./steps load=./old.so fork run=100 exec=./new
	report
	assert_share 20 '.symbol == "old" and .module == "old.so"'
	assert_share 20 '.symbol == "new" and .module == "new"'
}
