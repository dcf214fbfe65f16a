#!/usr/bin/env bats
# diff and its gate. Page faults stand for work, because their number is exact.

load helpers/common

# shellcheck disable=SC2034 # `record` uses it
RECORD_WITH=(-e page-faults:u -c 1 --call-graph none)

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload touch time_and_faults.c gcc -O2 -g -DSTEADY_PAGES=2000
	build_workload rebuilt time_and_faults.c clang -O1 -g -DSTEADY_PAGES=2000
	mkdir steady more erratic
	record -o base.data ./touch 0 4000
	record -o more.data ./rebuilt 0 5200
	record -o same.data ./rebuilt 0 4000
	record -o failed.data ./touch -x 1 0 4000 || (($? == 1))
	head -c -10 same.data >cut.data
	for pages in 3990 4000 4010; do
		record -o "steady/$pages.data" ./touch 0 "$pages"
		record -o "more/$pages.data" ./touch 0 $((pages + 1200))
	done
	for pages in 2000 5200 8400; do
		record -o "erratic/$pages.data" ./touch 0 "$pages"
	done
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
}

# gate STATUS OLD NEW [OPTION...]
gate() {
	run "-$1" --separate-stderr armprof diff --fail-above 5% --format json "${@:2}"
}

# count NAME STAT-ARGUMENT...
count() {
	armprof stat --format json -o "$BATS_TEST_TMPDIR/$1" -e page-faults:u "${@:2}"
}

@test "by default it compares the last two recordings" {
	cd "$BATS_TEST_TMPDIR"
	run -2 armprof diff
	assert_output --partial 'record twice'
	record -o armprof.data "$BATS_FILE_TMPDIR/touch" 0 1000
	record -o armprof.data "$BATS_FILE_TMPDIR/touch" 0 3000
	run -0 armprof diff
	assert_line --regexp '^ ?\+6[0-9.]+% +2\.[0-9]+% +1,000 +3,000 +touch +poke \(inlined\) \*$'
	assert_output --partial '[single-run]'
	run -0 armprof diff --format json
	assert_json '.schema == 1 and .gate == null'
}

@test "the gate names a function that does 30% more, in a rebuilt and renamed binary" {
	gate 1 base.data more.data
	assert_json '.gate == "fail" and .events[0].failed'
	assert_json '.events[0].rows | map(select(.failed) | [.symbol, .old, .new, .delta, .error]) ==
		[["take_faults", 4000, 5200, 1200, 96]]'
	run -1 armprof diff --fail-above 5 base.data more.data
	assert_line --partial 'take_faults grew by 1,200'
	run -1 --separate-stderr armprof diff --fail-above 5 --format csv base.data more.data
	assert_line -n 0 $'event,symbol,module,old,new,delta,error,spread,failed\r'
	assert_line -n 1 $'page-faults:u,take_faults,rebuilt,4000,5200,1200,96,,true\r'
	assert_stderr --partial 'gate: fail'
}

@test "equal work, less work and growth within the limit pass" {
	gate 0 base.data same.data
	assert_json '.gate == "pass"'
	gate 0 more.data base.data
	gate 0 base.data more.data --fail-above 25
	gate 0 base.data more.data --ignore take_faults --fail-above 10
}

@test "a folder is the mean of its runs, with their spread" {
	gate 1 steady more
	assert_json '.warnings == [] and .old_runs == 3'
	assert_json '.events[0].rows[0] | [.symbol, .old, .new, .spread] == ["take_faults", 4000, 5200, 10]'
	gate 2 steady erratic
	assert_json '.gate == "inconclusive" and .events[0].rows[0].error > 1000'
	gate 2 steady "$BATS_TEST_TMPDIR"
	assert_stderr --partial 'has no *.data file'
}

@test "the gate never passes on ignorance" {
	gate 2 base.data failed.data
	assert_json '.gate == "inconclusive" and (.doubts[0] | contains("failed with status 1"))'
	gate 2 base.data cut.data
	assert_json '.gate == "inconclusive" and (.warnings | any(.code == "damaged-recording"))'
	gate 2 base.data same.data --fail-above 0.5
	assert_json '.doubts[0] | contains("too few samples")'
	armprof record -q -e minor-faults:u -c 1 -o "$BATS_TEST_TMPDIR/other" ./touch 0 4000
	gate 2 base.data "$BATS_TEST_TMPDIR/other"
	assert_json '.gate == "inconclusive" and .events[0].new == null'
}

@test "without a gate, damage is status 3 and a missing side status 2" {
	run -3 armprof diff base.data cut.data
	assert_output --partial 'cut.data is damaged'
	run -2 armprof diff base.data missing.data
	assert_output --partial 'missing.data: No such file'
	run -2 armprof diff base.data
	assert_output --partial 'give OLD and NEW'
}

@test "counts from stat are compared by event" {
	count old -r 3 ./touch 0 4000
	count same -r 3 ./touch 0 4000
	count larger --per-thread ./touch 0 4600
	count failed ./touch -x 1 0 4000 || (($? == 1))
	cd "$BATS_TEST_TMPDIR"
	gate 0 old same
	assert_json '.warnings == [] and (.events[0] | .old > 6000 and .spread < 30 and .rows == [])'
	gate 1 old - <larger
	assert_json '.events[0] | .name == "page-faults:u" and (.delta - 600 | fabs) < 30'
	gate 2 old failed
	jq '.events[0] += {status: "not-counted", count: null}' same >uncounted
	gate 2 old uncounted
	assert_json '.gate == "inconclusive" and .events[0].new == null'
	for side in old same larger; do
		jq '.events += [{name: "cycles", status: "not-supported", count: null}]' "$side" >"$side+"
	done
	gate 2 old+ same+
	assert_json '.doubts | length == 1 and (.[0] | test("counted cycles .not-supported.*--event page-faults:u$"))'
	gate 0 old+ same+ --event page-faults
	gate 1 old+ larger+
	jq '.events[0].scope = "all"' same >wider
	gate 2 old wider
	assert_json '.doubts[0] | contains("scope")'
}

@test "a side with -i beside one without is refused, as their order is unknown" {
	run -2 armprof diff --fail-above 5 -i base.data more.data
	assert_output --partial 'give OLD and NEW alike'
	gate 1 -i base.data -i more.data
}

@test "what is not one JSON result of stat is refused with the cause" {
	local file cause
	count good ./touch 0 1
	count text --format text true
	count table --format csv true
	cd "$BATS_TEST_TMPDIR"
	armprof report -i "$BATS_FILE_TMPDIR/base.data" --format json >rows
	cp "$BATS_FILE_TMPDIR/base.data" recording
	head -c 60 good >short
	cat good good >twice
	jq '.schema = 2' good >newer
	jq '.events[0].count = -1' good >negative
	jq -c '.extra = [range(200000) | {}]' good >huge
	while read -r file cause; do
		run -2 armprof diff good "$file"
		assert_output --regexp "^armprof: $file: .*$cause"
	done <<-'EOF'
		text stat --format json
		table stat --format json
		rows not from stat
		recording two of a kind
		short cut off
		twice more than one result
		newer schema 2
		negative no number
		huge past the limit
	EOF
}
