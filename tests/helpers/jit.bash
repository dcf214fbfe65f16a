# For the suites that record workloads/names/jit.c, which is $JIT. Load it after helpers/names.

# shellcheck disable=SC2034
MAP='/perf-[0-9]+\.map'

teardown() {
	[[ ! -s $BATS_TEST_TMPDIR/pid ]] || rm -f "/tmp/perf-$(cut -d' ' -f1 "$BATS_TEST_TMPDIR/pid").map"
	assert_no_sanitizer_report
}

# record_with_planted_map COMMAND: it puts something at $map before the process starts its JIT.
record_with_planted_map() {
	rm -f planted
	echo '30000000 200 planted' >planted
	record sh -c "map=/tmp/perf-\$\$.map; $1; exec $JIT -f '' unlisted" >pid
	rm "/tmp/perf-$(cut -d' ' -f1 pid).map"
	report
	assert_share 90 '.module == "[jit]"'
}

assert_refused() {
	refute_row '.symbol == "planted"'
	assert_warning missing-symbols "perf-[0-9]+.map was refused \\(.*$1"
}
