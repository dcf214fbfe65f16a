#!/usr/bin/env bats
# Writes and allocations that fail, one at a time.
# plain only: the shim replaces malloc, as the sanitizers do

load helpers/common
load helpers/perf

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload chain chain.c
	armprof record -q -e cpu-clock:u -o whole.data ./chain 100
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	WHOLE=$BATS_FILE_TMPDIR/whole.data
	CHAIN=$BATS_FILE_TMPDIR/chain
	SHIM=$(shim fail_call)
}

# failing KIND N ARG...: runs armprof with its Nth call failing. Sets $status; writes out and err.
failing() {
	status=0
	rm -f total
	timeout 60 env LD_PRELOAD="$SHIM" FAIL_KIND="$1" FAIL_AT="$2" FAIL_TOTAL=total \
		"$ARMPROF_PLAIN" "${@:3}" >out 2>err || status=$?
}

# choose COUNT TOTAL: numbers up to TOTAL, spread evenly over its orders of magnitude, since most
# kinds of allocation come early. ALLOCATION_TRIALS in the environment raises the count.
choose() {
	awk -v count="${ALLOCATION_TRIALS:-$1}" -v total="$2" 'BEGIN {
		srand(1)
		for (i = 0; i < count; i++)
			print int(i % 2 ? total ^ rand() : total * rand()) + 1
	}' | sort -nu
}

# expect_error N STATUS PATTERN
expect_error() {
	if ((status != $2)) || ! grep -Eiq "$3" err; then
		fail "call $1 failed: status $status, and: $(head -c 600 err)"
	fi
}

# What a failed recorder leaves never passes for whole: it has no samples, or is said to be partial.
assert_partial_or_empty() {
	[[ -e armprof.data ]] || return 0
	run --separate-stderr armprof report --format json --no-inline
	if ((status == 2)); then
		assert_stderr --partial 'no sample in it can be read'
		rm armprof.data
	else
		assert_failure 3
		assert_warning damaged-recording
	fi
}

# The last allocations come after the recording is closed. It then holds the whole run.
is_finished() {
	"$ARMPROF_PLAIN" report --format json --no-inline >finished.json 2>/dev/null &&
		jq -e '.exit_status == 0 and .lost == 0 and .events[0].rows[0].symbol == "leaf"' finished.json >/dev/null
}

# reports_survive_allocations COUNT ARG...
reports_survive_allocations() {
	local n
	failing allocation 0 "${@:2}"
	assert_equal "$status" 0
	mv out expected
	for n in $(choose "$1" "$(<total)"); do
		failing allocation "$n" "${@:2}"
		# libc does without some memory, such as a stream's buffer.
		if ((status != 0)) || ! cmp -s out expected; then
			expect_error "$n" 2 'memory'
		fi
	done
}

@test "record: each write fails in turn" {
	local n record=(record -e cpu-clock:u --no-backup --duration 0.7s "$CHAIN" 1500)
	failing write 0 "${record[@]}"
	assert_equal "$status" 0
	for n in $(seq "$(<total)"); do
		rm -f armprof.data
		failing write "$n" "${record[@]}"
		(($(<total) >= n)) || continue
		expect_error "$n" 125 'armprof.data.*No space left'
		assert_partial_or_empty
		[[ ! -e armprof.data ]] || mv armprof.data latest.data
	done
	report -3 -i latest.data
	assert_json '.events[0].rows[0].symbol == "leaf"'
}

@test "record: allocations fail in turn" {
	local n record=(record -e cpu-clock:u --no-backup "$CHAIN" 20)
	failing allocation 0 "${record[@]}"
	assert_equal "$status" 0
	for n in $(choose 40 "$(<total)"); do
		rm -f armprof.data
		failing allocation "$n" "${record[@]}"
		if ((status == 0)); then
			run -0 --separate-stderr "$ARMPROF_PLAIN" export --format folded --no-inline
			[[ $output == *'main;outer;heavy;leaf '* ]] || fail "call $n failed unnoticed: $output"
		else
			expect_error "$n" 125 'memory|cannot start (a|the) thread'
			is_finished || assert_partial_or_empty
		fi
	done
}

@test "report: each write fails in turn" {
	local command n
	for command in report 'report --format json -s pc' script; do
		# shellcheck disable=SC2086 # a command and its options
		set -- $command -i "$WHOLE"
		failing write 0 "$@"
		assert [ "$(<total)" -gt 0 ]
		for n in $(seq "$(<total)"); do
			failing write "$n" "$@"
			expect_error "$n" 2 'standard output'
		done
	done
}

@test "report: allocations fail in turn" {
	reports_survive_allocations 60 report -i "$WHOLE" --format json -s pc --children
}

@test "report of a perf.data: allocations fail in turn" {
	perf_record -z -e cpu-clock:u --call-graph dwarf -o perf.data "$CHAIN" 20
	reports_survive_allocations 60 report -i perf.data --format json --children --no-inline
}
