#!/usr/bin/env bats
# Reading what perf wrote.

load helpers/common
load helpers/bytes
load helpers/perf

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload chain chain.c gcc -O0 -g -fno-omit-frame-pointer
	build_workload chain-o2 chain.c
	perf_record -e cpu-clock:u -g -o fp.data -- ./chain 60
	# The ring holds enough stack copies to score, however late perf is to read it.
	perf_record -e cpu-clock:u --call-graph dwarf -m 2M -o dwarf.data ./chain-o2 80
	perf_record -e cpu-clock:u --call-graph dwarf -m 2M -z -o z.data ./chain-o2 80
	perf_record -e cpu-clock:u -g -o - ./chain 40 >pipe.data
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	DATA=$BATS_FILE_TMPDIR
}

assert_agrees_with_perf() {
	assert_same_counts "$(perf_counts "$1")" "$(armprof_counts "$1")"
	assert_equal "$(armprof_totals "$1")" "$(perf_totals "$1")"
}

# put_u64 FILE OFFSET VALUE
put_u64() {
	little_endian 8 "$3" | overwrite "$1" "$2"
}

get_u64() {
	od -An -tu8 -j "$2" -N 8 "$1" | tr -d ' '
}

@test "frame-pointer chains: perf's counts and true stacks" {
	assert_agrees_with_perf "$DATA/fp.data"
	assert_true_stacks "$DATA/fp.data" chain.c 95
}

@test "stack copies: perf's counts and true stacks" {
	assert_agrees_with_perf "$DATA/dwarf.data"
	assert_true_stacks "$DATA/dwarf.data" chain.c 99
}

@test "perf record -z" {
	assert_agrees_with_perf "$DATA/z.data"
	assert_true_stacks "$DATA/z.data" chain.c 99
}

@test "pipe mode, from a file and from a pipe" {
	assert_agrees_with_perf "$DATA/pipe.data"
	assert_equal "$(armprof_counts - < <(cat "$DATA/pipe.data"))" "$(armprof_counts "$DATA/pipe.data")"
	run -0 armprof report -i "$DATA/pipe.data"
	run -0 armprof report -i - < <(perf inject -b <"$DATA/pipe.data")
}

@test "file mode through a pipe, and compressed with gzip, xz or zstd" {
	local expected tool fold=(armprof export --format folded --no-inline -i)
	expected=$("${fold[@]}" "$DATA/fp.data")
	mkdir spool
	export TMPDIR=$PWD/spool
	for tool in cat gzip xz zstd; do
		$tool <"$DATA/fp.data" >packed
		assert_equal "$("${fold[@]}" packed)" "$expected"
		assert_equal "$("${fold[@]}" - < <(cat packed))" "$expected"
	done
	assert_equal "$(ls spool)" ""
	TMPDIR=/nonexistent run -2 armprof report -i packed
	assert_output --partial TMPDIR
}

@test "the command, the architecture and build IDs" {
	run -0 --separate-stderr armprof report -i "$DATA/fp.data" --format json
	assert_json --arg arch "$(uname -m)" '.command == "./chain 60" and .arch == $arch'
	assert_json --arg id "$(readelf -n "$DATA/chain" | sed -n 's/.*Build ID: //p')" \
		'.events[0].rows[0] | .symbol == "leaf" and .build_id == $id'
}

@test "a binary rebuilt since does not lend its names" {
	cp "$DATA/chain" app
	perf_record -e cpu-clock:u -o perf.data ./app 10
	gcc -O0 -Dleaf=impostor -o app "$WORKLOADS/chain.c"
	run -0 armprof report -i perf.data --format json
	refute_output --partial impostor
	assert_output --partial binary-changed
}

@test "several events keep their names, samples and periods" {
	perf_record -e cpu-clock/period=250000,name=ticks/u,page-faults/period=1/u -o perf.data "$DATA/chain" 20
	assert_agrees_with_perf perf.data
	assert_equal "$(armprof_totals perf.data | wc -l)" 2
}

@test "a group sampled by its leader" {
	perf_record -e '{cpu-clock,task-clock,page-faults}:Su' -o perf.data "$DATA/chain" 20
	assert_agrees_with_perf perf.data
	assert_regex "$(armprof_totals perf.data)" 'task-clock[^ ]* [1-9][0-9]+ '
}

@test "no timestamps" {
	perf_record -e cpu-clock:u --per-thread --no-timestamp -o perf.data "$DATA/chain" 20
	assert_agrees_with_perf perf.data
}

@test "losses are counted once" {
	# shellcheck disable=SC2016 # the inner shell's parent is perf
	perf_record -e cpu-clock -m 1 -o perf.data \
		sh -c 'kill -STOP $PPID; "$0" 80; kill -CONT $PPID; "$0" 10' "$DATA/chain"
	local lost
	lost=$(perf report -i perf.data --stats | awk '/^cpu-clock/ { own = 1 } own && /LOST_SAMPLES/ { print $3 }')
	assert_between "$lost" 50 1000000
	run -0 --separate-stderr armprof report -i perf.data --format json
	assert_json --argjson lost "$lost" '.lost == $lost and any(.warnings[]; .code == "lost-samples")'
}

@test "a file that perf never finished gives its samples, a warning and status 3" {
	# shellcheck disable=SC2016
	run -137 perf_record -e cpu-clock --call-graph dwarf -o perf.data \
		sh -c '"$0" 200; kill -KILL $PPID' "$DATA/chain-o2"
	run -3 --separate-stderr armprof report -i perf.data --format json --children
	assert_json --arg arch "$(uname -m)" '.arch == $arch and .events[0].name == "cpu-clock"'
	assert_json 'any(.warnings[]; .code == "damaged-recording")'
	assert_json 'any(.events[0].rows[]; .symbol == "outer" and .inclusive_percent > 80)'
}

@test "a cut file gives what precedes the cut" {
	local size whole
	size=$(stat -c %s "$DATA/dwarf.data")
	whole=$(armprof_totals "$DATA/dwarf.data" | cut -d' ' -f2)
	head -c $((size / 2)) "$DATA/dwarf.data" >half
	run -3 --separate-stderr armprof report -i half --format json
	assert_json --argjson whole "$whole" '.events[0].samples / $whole | . > 0.4 and . < 0.6'
	head -c -1 "$DATA/dwarf.data" >nearly
	run -3 --separate-stderr armprof report -i nearly --format json
	assert_json --argjson whole "$whole" '.events[0].samples == $whole'
	head -c -11 "$DATA/pipe.data" >stream
	run -3 armprof report -i stream
	gzip <"$DATA/pipe.data" | head -c -4 >stream.gz
	run -3 armprof report -i stream.gz
	head -c 300 "$DATA/fp.data" >start
	run -2 armprof report -i start
}

@test "cut at 60 points: never status 0" {
	run -0 "$ROOT/tests/tools/damage" cut 60 "$DATA/fp.data" -- "$ARMPROF" report --format json --no-inline -i
	assert_output --regexp '^status 2: [0-9]+, status 3: [0-9]+$'
}

@test "100 changed bytes: no crash and no hang" {
	perf_record -e cpu-clock:u --call-graph dwarf,1024 -F 1000 -o perf.data "$DATA/chain-o2" 20
	"$ROOT/tests/tools/damage" --no-checksums change 100 perf.data -- "$ARMPROF" report --format json -i
}

@test "huge sizes are refused by their limits, under a 256 MB cap" {
	local attr_size attrs field
	attr_size=$(get_u64 "$DATA/fp.data" 16)
	attrs=$(get_u64 "$DATA/fp.data" 24)
	for field in 32 $((attrs + attr_size - 8)); do
		cp "$DATA/fp.data" huge
		put_u64 huge "$field" $((1 << 33))
		truncate -s 9G huge
		run -2 prlimit --as=$((256 << 20)) --cpu=1 "$ARMPROF_PLAIN" report -i huge
		assert_output --partial 'above the limit'
	done
	{ printf PERFILE2 && head -c 10M /dev/zero; } | zstd -1 >zeroes
	run -2 prlimit --as=$((256 << 20)) --cpu=1 --fsize=1000000 "$ARMPROF_PLAIN" report -i zeroes
	assert_output --partial malformed
}

@test "memory does not follow the file's size" {
	local start size
	start=$(get_u64 "$DATA/dwarf.data" 40)
	size=$(get_u64 "$DATA/dwarf.data" 48)
	head -c "$start" "$DATA/dwarf.data" >long
	put_u64 long 48 0
	tail -c +$((start + 1)) "$DATA/dwarf.data" | head -c "$size" >records
	while (($(stat -c %s long) < 100000000)); do
		cat records{,,,} >>long
	done
	run -3 prlimit --data=$((50 << 20)) "$ARMPROF_PLAIN" report -i long --no-inline -s symbol
	assert_output --partial leaf
	rm long
}

@test "perf's other kinds of file are refused by name" {
	perf stat record -e task-clock -o stat.data true
	run -2 armprof report -i stat.data
	assert_output --partial 'perf stat'
	perf_record -e cpu-clock --threads -o threads.data true
	run -2 armprof report -i threads.data
	assert_output --partial -- --threads
	run -2 armprof report -i threads.data/data
	assert_output --partial -- --threads
}
