#!/usr/bin/env bats
# Names of processes that see other files, or belong to another user.
# needs root: for mounts, chroot, process IDs and a second user
# shellcheck disable=SC2016 # the commands are for the workload's shell

load helpers/common
load helpers/names
load helpers/jit

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload jit names/jit.c
	chmod a+x .
	export JIT=$PWD/jit
	gcc -o steps "$WORKLOADS/names/steps.c"
	hot old gcc -static -DHOT=old
	hot new gcc -static -DHOT=new -DSALT=2
	hot old-no-id gcc -Wl,--build-id=none -DHOT=old
	hot new-no-id gcc -Wl,--build-id=none -DHOT=new -DSALT=2
}

setup() {
	cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/{steps,old*,new*} .
}

@test "a reused process ID" {
	record ./steps twice=./old,./new
	report -s pid,symbol
	assert_share 40 '.symbol == "old"'
	assert_share 40 '.symbol == "new"'
	assert_json '[.events[0].rows[] | select(.symbol | IN("old", "new")) | .pid] | unique | length == 1'
}

@test "a chroot, where the path means another file" {
	mkdir -p "root$PWD"
	cp old "root$PWD/app"
	cp new app
	record_until_open "/root$PWD/app" chroot root "$PWD/app" 50 wait
	report_module app
	assert_share 90 '.symbol == "old"'
	report_module app -s pc --sysroot root
	assert_share 90 '.line > 0'
	refute_name_warnings
}

@test "a mount namespace, where the path means another file" {
	record_until_open ' r--. .*no-id$' unshare --mount \
		sh -c 'mount --bind old-no-id new-no-id && ./new-no-id 50 wait'
	report_module new-no-id
	assert_share 90 '.symbol == "old" and .module == "new-no-id"'
}

@test "an overlay, as in a container" {
	mkdir lower empty merged
	cp old-no-id lower/app
	record_until_open '/app$' unshare --mount \
		sh -c 'mount -t overlay -o lowerdir=lower:empty overlay merged && merged/app 50 wait'
	report_module app
	assert_share 90 '.symbol == "old"'
}

@test "a container's map is found in its own /tmp, under its own process ID" {
	cp "$JIT" jit
	record_until_open "$MAP" unshare --mount --pid --fork \
		sh -c 'mount -t tmpfs tmpfs /tmp && exec ./jit -kw inside' >printed
	assert_equal "$(<printed)" '1 0x30000000'
	report
	assert_share 90 '.symbol == "inside"'
}

@test "root reads the map of an ordinary user's process" {
	record_until_open "$MAP" setpriv --reuid=65534 --regid=65534 --clear-groups \
		"$JIT" -kw inside >pid
	report
	assert_share 90 '.symbol == "inside"'
}

@test "a map of another user is refused" {
	record_with_planted_map 'install -o 65534 planted $map'
	assert_refused 'belongs to neither'
}
