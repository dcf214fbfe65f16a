# export --format firefox. long/firefox_export.bats gives it to Mozilla's importer.
# sanitized: it builds tables of indexes

load helpers/common
load helpers/timeline

# Of a thread: the frames of a stack, from its root.
# shellcheck disable=SC2016
FRAMES='def frames($t): if . == null then [] else ($t.stackTable.prefix[.] | frames($t)) +
	[$t.stackTable.frame[.] as $f | $t.frameTable.func[$f] as $func | {
		name: $t.stringArray[$t.funcTable.name[$func]], line: $t.frameTable.line[$f],
		file: ($t.funcTable.fileName[$func] | if . then $t.stringArray[.] else . end),
		depth: $t.frameTable.inlineDepth[$f], category: $t.frameTable.category[$f]}] end;'

# Like report_totals, of the export in $output.
export_totals() {
	jq -r "$FRAMES"'.threads[] as $t | $t.samples | [.stack, .weight] | transpose | group_by(.[0]) |
		map((map(.[1]) | add) as $weight | .[0][0] | frames($t) | map(.name) | last as $leaf |
			unique[] | {name: ., total: $weight, self: (if . == $leaf then $weight else 0 end)}) |
		group_by(.name)[] |
		"\($t.tid) \(map(.self) | add * 1000 | round) \(map(.total) | add * 1000 | round) \(.[0].name)"' <<<"$output" | sort
}

@test "the totals are the report's, with lines and inlined frames" {
	build_workload stir stir.c
	record -c 1000000 "$BATS_FILE_TMPDIR/stir"
	run -0 --separate-stderr armprof export --format firefox
	assert_equal "$(export_totals)" "$(report_totals armprof.data)"
	assert_json "$FRAMES"'.threads[0] as $t | any($t.samples.stack | unique[] | frames($t)[-2:];
		map([.name, .depth]) == [["host", 0], ["stir", 1]] and all(.line > 0 and (.file | endswith("/stir.c"))))'
}

@test "waits are samples of their own category, and markers" {
	{ eventful_script && echo '101 i"dler 0 10000 0 start>idle@futex'; } | make_run wall-clock 100 >armprof.data
	run -0 --separate-stderr armprof export --format firefox
	assert_equal "$(export_totals)" "$(report_totals armprof.data)"
	assert_json '.threads | map([.name, .processName, .isMainThread]) == [["server", "server", true], ["i\"dler", "server", false]]'
	assert_json 'all(.threads[].samples.time; . == sort and .[0] == 0 and last > 9950)'
	assert_json "$FRAMES"'.meta.categories as $categories | .threads[0] as $t | $t.markers |
		[.startTime[], .endTime[], .data[].wait, (.data[].cause.stack | frames($t) | last | .name, $categories[.category].name)] ==
		[7110, 7310, "fsync", "flush", "Blocked"]'
}

@test "of several events it takes one, and says so; with no samples it refuses" {
	record -e page-faults/period=1/u true
	run -0 --separate-stderr armprof export --format firefox --event page-faults
	assert_json ".threads[0].samples | .weightType == \"samples\" and
		(.weight | add) == $(armprof report --event page-faults --format json | jq '.events[0].total')"
	run --separate-stderr armprof export --format firefox
	assert_stderr --partial 'the first of 2 events'
	run -2 armprof export --format firefox --time +100s, -o none.json
	assert_output --partial 'no samples'
	assert [ ! -e none.json ]
}
