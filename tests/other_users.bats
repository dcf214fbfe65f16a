#!/usr/bin/env bats
# Root and an ordinary user beside each other: planted paths, and processes that are off limits.
# needs root: it acts as two users
# shellcheck disable=SC2016,SC2086 # inner shells expand their own; a writer is several words

load helpers/common

OTHER=54321
WRITERS=('record -o PATH true' 'stat -o PATH true' 'stat --append -o PATH true'
	'flame --format svg -i in.data -o PATH' 'export --format folded -i in.data -o PATH')

as_other() {
	setpriv --reuid=$OTHER --regid=$OTHER --clear-groups "$@"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	record -e page-faults -o in.data true
}

# assert_all_refuse PATH REASON
assert_all_refuse() {
	for writer in "${WRITERS[@]}"; do
		run ! timeout 20 armprof ${writer/PATH/$1}
		assert_output --partial "$2"
	done
}

@test "no command follows another user's link, wherever it is on the way" {
	mkdir folder
	: >folder/mine
	ln -s folder/mine direct
	ln -s folder way
	ln -s direct own
	chown -h $OTHER direct way
	for path in direct own way/mine way/new; do
		assert_all_refuse $path "is another user's symbolic link"
	done
	assert_equal "$(ls -A folder; cat folder/mine)" mine
}

@test "no command writes to another user's FIFO, with or without a link" {
	mkfifo pipe
	ln -s pipe link
	chown -h $OTHER pipe link
	assert_all_refuse pipe "is another user's FIFO"
	assert_all_refuse link "is another user's symbolic link"
}

@test "a user's link to their own folder is followed, as are the links of who ran sudo" {
	mkdir theirs
	ln -s theirs way
	ln -s in.data latest
	chown -h $OTHER theirs way latest
	record -o way/r.data true
	assert [ -s theirs/r.data ]
	SUDO_UID=$OTHER record -o latest true
	assert [ -L latest ]
	assert [ -s in.data.old ]
}

@test "what root recorded in a user's folder does not stop that user" {
	chmod a+x "$BATS_TEST_TMPDIR/.."
	chown $OTHER .
	as_other armprof record -q -e page-faults:u -o in.data true
	assert_equal "$(stat -c %u in.data in.data.old | xargs)" "$OTHER 0"
}

@test "processes of a name that may not be measured are left out, and said to be" {
	local name=nap$$ pids=()
	chmod a+x "$BATS_TEST_TMPDIR/.." .
	cp "$(command -v sleep)" $name
	./$name 60 3>&- &
	pids+=($!)
	wait_until grep -qx $name "/proc/$!/comm"
	run -125 as_other armprof stat -e page-faults:u -p $name true
	assert_output --partial 'not permitted'
	setpriv --reuid=$OTHER --regid=$OTHER --clear-groups ./$name 60 3>&- &
	pids+=($!)
	wait_until grep -qx $name "/proc/$!/comm"
	run as_other armprof stat --format json --per-thread -e page-faults:u -p $name true
	kill "${pids[@]}"
	assert_json --argjson tid "${pids[1]}" '[.events[].tid] == [$tid]'
	assert_warning low-coverage "not permitted to measure 1 of .* pid ${pids[0]}"
}
