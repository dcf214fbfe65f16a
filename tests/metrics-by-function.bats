#!/usr/bin/env bats
# record -M, and the views that have metrics or several events in one table.
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; jq expands its own

load helpers/described

setup_file() {
	build_workload ratios ratios.c gcc -O1 -g
	export RATIOS=$BATS_FILE_TMPDIR/ratios OLD=$BATS_FILE_TMPDIR/old.data NEW=$BATS_FILE_TMPDIR/new.data
	armprof record -q -o "$OLD" -F 4000 -M faults "$RATIOS" 2000 100000 200000000
	armprof record -q -o "$NEW" -F 4000 -M faults "$RATIOS" 16000 5000 200000000
}

@test "report has the recorded metrics as columns, for any key, and none where samples are few" {
	report -i "$OLD" -s function
	assert_json '.events | length == 1 and (.[0].rows | INDEX(.function) |
		.compute["faults-per-ms"] == 0 and (.fault["faults-per-ms"] * .fault.self / 1e6 / 2000 | . > 0.9 and . < 1.1))'
	assert_json '.metrics[0].value * .events[0].total / 1e6 / 2000 | . > 0.9 and . < 1.2'
	assert_json 'all(.events[0].rows[]; (.["faults-per-ms"] == null) == (.samples < 30))'
	run armprof report -i "$OLD"
	assert_line --regexp '^In all: Faults/ms [0-9.]+$'
	assert_line --regexp '^ *[0-9.]+% +0\.00 +ratios +compute$'
	run armprof report -i "$OLD" -s module --format csv
	assert_line --index 0 --regexp ',percent,faults-per-ms.$'
	for plain in '-M none' '--event page-faults'; do
		# shellcheck disable=SC2086
		report -i "$OLD" $plain
		assert_json '.events[-1] | .name == "page-faults" and (.rows[0] | has("faults-per-ms") | not)'
	done
}

@test "any recording of several events can be shown side by side, ranked by either" {
	armprof record -q -e cpu-clock:u,page-faults/period=10/u "$RATIOS" 2000 10000 200000000
	report --side-by-side
	assert_json '.events | length == 1 and (.[0].rows[0] | .symbol == "compute" and .["self:page-faults/period=10/u"] == 0)'
	run armprof report --rank-by page-faults -s line -q
	assert_line --regexp '^Percent +Samples +cpu-clock:u '
	assert_line --regexp "^ 9[0-9.]+% +200 +[0-9.]+% .*ratios.c:$(line_of ratios.c 'the fault')"
	report -M faults
	assert_json '.events[0].rows[0]["faults-per-ms"] == 0'
	run -2 armprof report -M cache
	assert_output --partial 'were not sampled; use `armprof record -M cache`'
	run -2 armprof report --tree caller -M faults
}

@test "annotate gives the metrics of a function and of its lines" {
	run armprof annotate -i "$OLD" fault
	assert_line --regexp '^ *Share +Faults/ms +Line$'
	assert_line --regexp '^100\.0% +[0-9.]*[1-9][0-9.]* +\(all\)$'
	assert_line --regexp "^ *[0-9.]+% +0\.00 +ratios.c:$(line_of ratios.c 'the rounds')$"
}

@test "diff compares metrics by function, and of saved counts" {
	run --separate-stderr armprof diff -M faults "$OLD" "$NEW" --format json
	assert_json '.metrics[0] | .name == "faults-per-ms" and .rows[0].function == null and (.rows[1:] | INDEX(.function) |
		(.fault | .significant and .new > 2 * .old) and (.compute | .delta == 0 and (.significant | not)))'
	run armprof diff -M faults "$OLD" "$NEW"
	assert_line --regexp '^ *[0-9.]+ > [0-9.]+\* +fault$'
	printf '%s\n' '1000 cycles' '500 instructions' >old.txt
	printf '%s\n' '1000 cycles' '1250 instructions' >new.txt
	run armprof diff -M ipc old.txt new.txt --format csv
	assert_line --index 1 $'instructions-per-cycle,,,,0.5000,1.2500,0.7500,,false\r'
	run -2 armprof diff -M ipc old.txt new.txt --fail-above 5
}

@test "record -M samples each event that the core's formulas need once, time first" {
	cpu_ids 0x410fd493
	pmu armv8_pmuv3_0 8 0-4095
	on pmu record -M topdown "$RATIOS" 10 1 50000000
	assert_opened 'map(.config) == [0, 58, 59, 63, 16, 62, 61] and all(.member == 0)'
	run armprof report
	assert_line --regexp '^Percent +Retiring +BadSpec +Front +Back '
	on pmu record -M cache -e instructions true
	assert_opened 'map(.config) == [1, 0, 3, 1, 23, 55]'
}

@test "on big and little cores with different formulas, rows are by core type" {
	cpu_ids 0x412fd050 0x411fd411
	pmu armv8_cortex_a55 8 0
	pmu armv8_cortex_a78 9 1
	on pmu record -M topdown --call-graph none sh -c "taskset -c 0 $RATIOS 10 1 400000000; taskset -c 1 $RATIOS 10 1 400000000"
	report --symbol compute
	assert_json '.events[0].rows | INDEX(.core_type) | keys == ["armv8_cortex_a55", "armv8_cortex_a78"] and
		(.armv8_cortex_a55 | has("backend-bound") and .["backend-bound"] == null and .["instructions-per-cycle"] > 0.8) and
		(.armv8_cortex_a78["backend-bound"] | . > 15 and . < 18.5)' # one clock stands in for all: a sixth
}
