#!/usr/bin/env bats
# Damaged recordings, and files that are not recordings.

load helpers/common
load helpers/bytes

# has_samples_beyond COUNT: keeps what the recorder has written so far as so-far.data.
has_samples_beyond() {
	cp whole.data so-far.data 2>/dev/null &&
		(($(armprof script -i so-far.data -G -F time --symbol leaf 2>/dev/null | wc -l) > $1))
}

# whole.data has samples both in early.data, its beginning, and in later chunks.
setup_file() {
	local recorder status=0
	cd "$BATS_FILE_TMPDIR" || return
	build_workload chain chain.c
	armprof record -q -e cpu-clock:u -o whole.data ./chain 1000000 3>&- &
	recorder=$!
	wait_until has_samples_beyond 0 && cp so-far.data early.data &&
		wait_until has_samples_beyond "$(armprof script -i early.data -G -F time 2>/dev/null | wc -l)" ||
		status=$?
	kill "$recorder"
	wait "$recorder" || (($? == 143))
	return "$status"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	WHOLE=$BATS_FILE_TMPDIR/whole.data
	REPORT=("$ARMPROF" report --format json --children --no-inline -i)
}

# forge FILE START SIZE OFFSET VALUE: sets a 32-bit field of a header, and mends its checksum.
forge() {
	little_endian 4 "$5" | overwrite "$1" $(($2 + $4))
	head -c $(($2 + $3 - 4)) "$1" | tail -c $(($3 - 4)) | gzip | tail -c 8 | head -c 4 |
		overwrite "$1" $(($2 + $3 - 4))
}

@test "cut at 200 points: never status 0" {
	run -0 "$ROOT/tests/tools/damage" cut 200 "$WHOLE" -- "${REPORT[@]}"
	assert_output --regexp '^status 2: [0-9]+, status 3: [0-9]+$'
}

@test "500 changed bytes: each is noticed" {
	run -0 "$ROOT/tests/tools/damage" change 500 "$WHOLE" -- "${REPORT[@]}"
	assert_output --regexp '^status 2: [0-9]+, status 3: [0-9]+$'
}

@test "a cut keeps what precedes it, and the last byte costs no sample" {
	local all
	all=$("${REPORT[@]}" "$WHOLE" | jq '.events[0].samples')
	run -3 --separate-stderr "${REPORT[@]}" "$BATS_FILE_TMPDIR/early.data"
	assert_json --argjson all "$all" '.events[0].samples | 0 < . and . < $all'
	assert_json '.events[0].rows | any(.symbol == "leaf")'
	head -c -1 "$WHOLE" >cut.data
	run -3 --separate-stderr "${REPORT[@]}" cut.data
	assert_json --argjson all "$all" '.events[0].samples == $all'
}

@test "an empty file, a folder, a program and text are refused, and said to be so" {
	touch nothing
	mkdir place
	echo 'main;leaf 12' >words
	run -2 armprof report -i nothing
	assert_output --regexp 'nothing.*empty'
	run -2 armprof report -i place
	assert_output --regexp 'place.*(folder|directory)'
	run -2 armprof report -i "$BATS_FILE_TMPDIR/chain"
	assert_output --regexp 'chain.*ELF'
	run -2 armprof report -i words
	assert_output --regexp 'words.*(not|neither)'
	run -2 armprof report -i absent
	assert_output --regexp 'absent.*No such file'
}

@test "a newer major version is refused by name, and a newer minor one is read" {
	cp "$WHOLE" newer
	forge newer 0 16 8 77
	run -2 armprof report -i newer
	assert_output --regexp 'version 77.*newer armprof'
	forge newer 0 16 8 $((9 << 16 | 2))
	run -0 armprof report -i newer
}

@test "a chunk that claims huge sizes is refused by its limit, under a 256 MB cap" {
	local field
	for field in 16 20; do
		cp "$WHOLE" huge
		forge huge 16 32 "$field" 4000000000
		run -2 prlimit --as=$((256 << 20)) --cpu=1 "$ARMPROF_PLAIN" report -i huge
		assert_output --partial 'above the limit'
	done
}

@test "gzip, xz and zstd are undone, from a file or a pipe" {
	local expected tool
	expected=$(armprof script --no-inline -i "$WHOLE")
	for tool in gzip xz zstd; do
		"$tool" <"$WHOLE" >packed
		assert_equal "$(armprof script --no-inline -i packed)" "$expected"
		assert_equal "$(armprof script --no-inline -i - < <(cat packed))" "$expected"
	done
}

@test "a cut in the compression is noticed" {
	local tool
	for tool in gzip xz zstd; do
		"$tool" <"$WHOLE" >packed
		"$ROOT/tests/tools/damage" cut 15 packed -- "${REPORT[@]}"
	done
}

@test "a gigabyte of compressed zeroes is refused at once, under a 256 MB cap" {
	head -c 10M /dev/zero | zstd -1 >zeroes
	cat zeroes{,,,,,,,,,}{,,,,,,,,,} >many
	run -2 prlimit --as=$((256 << 20)) --cpu=1 "$ARMPROF_PLAIN" report -i many
}
