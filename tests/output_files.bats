#!/usr/bin/env bats
# The one rule for -o: what may be replaced, who may read the result, and files that are removed.
# shellcheck disable=SC2016,SC2086 # inner shells expand their own; a writer is several words

load helpers/common

setup_file() {
	build_workload work time_and_faults.c gcc -O1 -g -pthread
	export WORK=$BATS_FILE_TMPDIR/work DATA=$BATS_FILE_TMPDIR/in.data
	armprof record -q -e page-faults:u -c 1 -o "$DATA" "$WORK" 0 50
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$DATA" armprof.data
	umask 022
}

VIEWS=('flame --format html' 'export --format '{folded,pprof,perf})

# write WRITER PATH
write() {
	case $1 in
	stat* | record*) armprof $1 -e page-faults:u -o "$2" touch started ;;
	*) armprof $1 -o "$2" ;;
	esac
}

@test "no result replaces a recording, packed or not, a program, or another packed file" {
	cp "$DATA" plain
	gzip <"$DATA" >packed
	cp "$WORK" program
	echo notes | gzip >notes.gz
	sha1sum plain packed program notes.gz >sums
	for writer in "${VIEWS[@]}" stat 'stat --append'; do
		for file in plain packed program notes.gz; do
			run ! write "$writer" $file
			assert_output --regexp "$file: it is (a recording|not an earlier result)"
		done
	done
	sha1sum --quiet -c sums
	assert [ ! -e started ]
}

@test "a result replaces an earlier one, but not what perf recorded" {
	for writer in stat stat "${VIEWS[@]}" "${VIEWS[@]}" stat; do
		write "$writer" out
	done
	assert [ ! -e out.old ]
	cp "$ROOT/tests/fuzz/corpus/perf_data/file" perf.data
	run -2 write 'export --format perf' perf.data
	assert_output --partial 'it is a recording'
}

@test "no form of result is taken for the user's own text" {
	local forms=(stat 'stat -x,' 'stat -x;; -r2' 'stat -x: -I 1000 --per-thread'
		'stat --format '{json,csv}{,' -I 1000'} 'flame --format '{svg,html}
		'export --format '{folded,firefox} stat)
	for writer in "${forms[@]}"; do
		write "$writer" out
		assert [ ! -e out.old ]
	done
}

@test "text that is no earlier result is kept as FILE.old, and never replaces that" {
	for text in 'my notes' '{"name": "app"}' $'a,b\n1,2.50' $'<!DOCTYPE html>\n<p>' $'i = 0; j = 1\nend'; do
		for writer in stat 'flame --format svg' 'export --format folded'; do
			rm -f notes.old
			echo "$text" >notes
			run -0 write "$writer" notes
			assert_output --partial 'notes was not an earlier result, and is kept as notes.old'
			assert_equal "$(<notes.old)" "$text"
		done
	done
	echo more >notes
	rm started
	run -125 write stat notes
	assert_output --partial 'notes.old is taken'
	assert [ ! -e started ]
	write 'stat --append' notes
	assert_equal "$(head -n1 notes) $(<notes.old)" "more $text"
}

@test "record replaces nothing but a recording, as FILE or as FILE.old" {
	echo precious | tee notes >armprof.data.old
	run -125 write record notes
	assert_output --partial 'notes: it is not a recording'
	run -125 write record armprof.data
	assert_output --partial 'armprof.data.old: it is not a recording'
	assert_equal "$(cat notes armprof.data.old)" $'precious\nprecious'
	assert [ ! -e started ]
}

@test "zeroes that a power cut has left in a recording's place do not stop the next" {
	head -c 8192 /dev/zero | tee zeroes >armprof.data
	write record armprof.data
	cmp zeroes armprof.data.old
}

@test "what is made from a recording is as private as it is" {
	for writer in "${VIEWS[@]}"; do
		rm -f new old shared
		install -m 644 /dev/null old
		chmod 600 armprof.data
		write "$writer" new
		write "$writer" old
		chmod 640 armprof.data
		write "$writer" shared
		assert_equal "$(stat -c %a new old shared | xargs)" '600 600 640'
	done
	chmod 644 armprof.data
	armprof flame --diff "$DATA" -o both.svg
	gzip <armprof.data | armprof flame -i - -o piped.svg
	assert_equal "$(stat -c %a both.svg piped.svg | xargs)" '600 600'
}

@test "a path that stands for a descriptor writes to it, after what is there" {
	ln -s /dev/stdout link
	for path in /dev/stdout /dev/fd/1 link; do
		echo first >log
		write 'stat -x,' $path >>log
		write 'export --format folded' $path >>log
		assert_regex "$(<log)" $'^first\n[0-9]+,,page-faults.*\nwork;'
	done
	for fd in 3 4 5; do
		run -125 sh -c "exec $fd>&-; armprof stat -e page-faults:u -o /dev/fd/$fd true"
		assert_output --partial 'Bad file descriptor'
	done
}

@test "a recording that the workload removes, alone or with its folder, is there at the end" {
	for removed in out/sub/r.data out; do
		rm -rf out
		mkdir -p out/sub
		armprof record -q -e page-faults:u -c 1 -o out/sub/r.data sh -c '
			"$WORK" 0 100; until [ -e out/sub/r.data ]; do :; done
			rm -r "$0"; "$WORK" 0 100' $removed
		assert_equal "$(ls -A out/sub) $(stat -c %a out/sub/r.data)" 'r.data 600'
		report -i out/sub/r.data --symbol take_faults
		assert_json '.events[0].rows[0].samples | . >= 200 and . <= 204'
	done
}

@test "a removed recording is back while the workload runs, and outlasts a killed recorder" {
	mkdir out
	run -137 armprof record -q -e page-faults:u -c 1 -o out/r.data sh -c '
		"$WORK" 0 100; until [ -e out/r.data ]; do :; done
		rm -r out; mkdir out
		for _ in $(seq 300); do [ -e out/r.data ] || sleep 0.1; done
		flock -n out/r.data true || touch locked
		kill -KILL $PPID'
	assert [ -e locked ]
	run -3 --separate-stderr armprof report -i out/r.data --format json --symbol take_faults
	assert_json '.events[0].rows[0].samples | . >= 100 and . <= 102'
}

@test "while its folder is gone, a recording waits in the nearest one above" {
	local remove='"$WORK" 0 100; until [ -e out/sub/r.data ]; do :; done; rm -r out
		for _ in $(seq 300); do [ -e r.data.$PPID ] || sleep 0.1; done; test -e r.data.$PPID'
	mkdir -p out/sub
	armprof record -q -e page-faults:u -c 1 -o out/sub/r.data sh -c "$remove"
	assert_equal "$(find . -name 'r.data*')" ./out/sub/r.data
	rm out/sub/r.data
	run -137 armprof record -q -e page-faults:u -c 1 -o out/sub/r.data sh -c "$remove; kill -KILL \$PPID"
	assert [ ! -e out ]
	run -3 --separate-stderr armprof report -i r.data.* --format json --symbol take_faults
	assert_json '.events[0].rows[0].samples | . >= 100 and . <= 102'
}

@test "if the workload puts a file in the recording's place, both are kept" {
	run -0 armprof record -e page-faults:u -o r.data sh -c '
		until [ -e r.data ]; do :; done; rm r.data; echo mine >r.data'
	assert_equal "$(<r.data)" mine
	assert_output --partial "armprof report -i $(echo r.data.*)"
	report -i r.data.*
}

@test "stat's file is there at the end too, with every interval" {
	mkdir out
	armprof stat -x, -e page-faults:u -o out/counts rm -r out
	grep -q page-faults out/counts
	rm out/counts
	armprof stat -I 10 --format csv -e page-faults:u -o out/counts sh -c '
		until [ -s out/counts ]; do :; done; head -n 2 out/counts >early; rm -r out'
	assert_equal "$(head -n 2 out/counts)" "$(<early)"
}

@test "if no sample could be written, no report is promised" {
	local record=(armprof record -e page-faults:u -c 1 -o cut)
	run -125 prlimit --fsize=1024 "${record[@]}" sh -c 'while kill -0 $PPID; do sleep 0.1; done'
	assert_output --partial 'File too large'
	refute_output --partial 'can be reported'
	run -2 armprof report -i cut
}

@test "140 MB of address space is enough for a short recording" {
	prlimit --as=140000000 "$ARMPROF_PLAIN" record -q -e cpu-clock:u "$WORK" 100 1
	report --no-inline
	assert_json '.events[0].rows[0].symbol == "take_time"'
}
