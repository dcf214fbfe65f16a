load ../helpers/guest

HISTOGRAM='[.events[].rows[] | [.symbol, .module, .samples, .self, .inclusive]]'

assert_fits_a_board() {
	local program=$ROOT/build/$1/armprof
	run readelf --program-headers --dynamic "$program"
	assert_output --partial LOAD
	refute_output --regexp 'INTERP|NEEDED'
	"${TRIPLETS[$1]}-strip" -o stripped "$program"
	assert_between "$(stat -c %s stripped)" 100000 3500000
}

# assert_same_histogram BOOT ARCH_NAME COMMAND...: that armprof reports what the guest's did.
assert_same_histogram() {
	local expected
	guest "$1"
	guest_step report
	assert_success
	assert_json --arg arch "$2" '.arch == $arch and .events[0].name == "cycles"'
	assert_json '.events[0].rows | max_by(.samples) | .symbol == "leaf" and .samples > 100'
	expected=$(jq "$HISTOGRAM" <<<"$output")
	run --separate-stderr "${@:3}" report -i chain.data --children --no-inline --format json
	assert_success
	assert_equal "$(jq "$HISTOGRAM" <<<"$output")" "$expected"
}

# assert_named STYLE OPTION...: the stripped program has names and lines only with the options.
assert_named() {
	local pc line
	guest armhf
	run --separate-stderr armprof report -i "$1.data" --format json
	assert_json '.events[0].samples > 100 and all(.events[0].rows[]; .symbol != "leaf")'
	run --separate-stderr armprof report -i "$1.data" -s pc --format json "${@:2}"
	assert_success
	assert_json '.events[0].rows[0] | .symbol == "leaf" and (.file | endswith("chain.c"))'
	read -r pc line < <(jq -r '.events[0].rows[0] | "\(.pc) \(.line)"' <<<"$output")
	run "$TRIPLET-addr2line" -e "sysroot/tmp/app/$1" "$pc"
	assert_output --regexp "chain.c:$line( |$)"
}

@test "each cross build is static and under 3.5 MB stripped" {
	assert_fits_a_board armel
	assert_fits_a_board armhf
	assert_fits_a_board arm64
}

@test "the armel build keeps to ARMv5TE, and reports on an XScale" {
	run readelf --arch-specific "$ROOT/build/armel/armprof"
	assert_line --regexp 'Tag_CPU_arch: v5TE$'
	refute_output --partial Tag_FP_arch
	assert_same_histogram armel arm qemu-arm -cpu pxa270 "$ROOT/build/armel/armprof"
}

@test "armel: guest and host give the same function histogram" {
	assert_same_histogram armel arm armprof
}

@test "armhf: guest and host give the same function histogram" {
	assert_same_histogram armhf arm armprof
}

@test "arm64: guest and host give the same function histogram" {
	assert_same_histogram arm64 aarch64 armprof
}

@test "a 32-bit build reads a 64-bit board's recording" {
	assert_same_histogram arm64 aarch64 qemu-arm "$ROOT/build/armhf/armprof"
}

# assert_leaf_is_hottest: the JSON's top row starts where nm has leaf, less the Thumb bit.
assert_leaf_is_hottest() {
	assert_json --arg start "$(printf %#x $(($(address_of sysroot/tmp/app/sha1 leaf) & ~1)))" \
		'.events[0].rows[0].symbol_address == $start'
}

@test "a finished recording tells stripped functions apart without the binary" {
	guest armhf
	run --separate-stderr armprof report -i sha1.data -s symbol --format json
	assert_success
	assert_leaf_is_hottest
}

@test "a killed recording does so with the stripped binary" {
	guest armhf
	mkdir -p "$BATS_TEST_TMPDIR/tmp"
	cp -r stripped "$BATS_TEST_TMPDIR/tmp/app"
	run -3 --separate-stderr armprof report -i killed.data -s symbol --module sha1 --format json \
		--sysroot "$BATS_TEST_TMPDIR"
	assert_leaf_is_hottest
}

@test "--sysroot names a stripped program by its build ID" {
	assert_named sha1 --sysroot sysroot
}

@test "--sysroot names a stripped program without a build ID" {
	assert_named none --sysroot sysroot
}

@test "--debug-dir names a stripped program by its build ID" {
	assert_named sha1 --debug-dir sysroot
}

@test "--debug-dir names a stripped program without a build ID" {
	assert_named none --debug-dir sysroot
}

@test "record -o - streams through a pipe and writes no file" {
	guest armhf
	guest_step stream-files
	assert_output ''
	assert grep -q 'from the workload' stream.err
	run --separate-stderr armprof report -i - --format json <stream.out
	assert_success
	assert_json '.exit_status == 0 and .events[0].rows[0].symbol == "leaf"'
}

@test "at paranoid 3 an ordinary user is told the value and the remedy" {
	guest armhf
	guest_step paranoid3
	assert_failure 125
	assert_stderr --regexp 'perf_event_paranoid is 3'
	assert_stderr --regexp 'sysctl .*perf_event_paranoid=2'
}

@test "at paranoid 2 an ordinary user samples the PMU, with true stacks" {
	guest armhf
	guest_step paranoid2
	assert_success
	run --separate-stderr armprof report -i user.data --format json
	assert_json '.events[0] | .name == "cycles" and .scope == "user" and .lost == 0'
	assert_true_stacks user.data chain.c 100
}
