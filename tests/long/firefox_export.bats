# export --format firefox, read by Mozilla's own importer.

load ../helpers/common
load ../helpers/timeline

IMPORTER=@firefox-devtools/profiler-cli@0.10.0

# It needs a newer node than Debian's. Both are fetched once.
setup_file() {
	local prefix
	prefix=$("$ROOT/scripts/conda-forge" nodejs=24)
	export PATH=$prefix/bin:$PATH PROFILER_CLI_NO_SYMBOLICATE=1
	export PROFILER_CLI_SESSION_DIR=$BATS_FILE_TMPDIR/sessions
	[[ -x $prefix/bin/profiler-cli ]] ||
		npm install --silent --ignore-scripts --global --prefix "$prefix" $IMPORTER
}

teardown() {
	profiler-cli stop --all
}

# Like report_totals, which has no row for the mark of a truncated stack.
imported_totals() {
	local handle tid
	profiler-cli thread list --json | jq -r '.threads[] | "\(.threadHandle) \(.tid)"' | while read -r handle tid; do
		profiler-cli thread functions --thread "$handle" --limit 0 --include-idle --json | jq -r --arg tid "$tid" '
			.functions | map(select(.name != "[truncated]")) | group_by(.name)[] |
			"\($tid) \(map(.selfSamples) | add * 1000 | round) \(map(.totalSamples) | add * 1000 | round) \(.[0].name)"'
	done | sort
}

assert_same_totals() {
	armprof export --format firefox -o profile.json
	# On a busy machine, `load` gives up waiting for its daemon, which goes on to load the file.
	profiler-cli load profile.json || wait_until profiler-cli thread list
	report_totals armprof.data >ours
	imported_totals >theirs
	assert_between "$(wc -l <ours)" 5 1000000
	diff ours theirs
}

@test "a compiler's processes, with truncated stacks and C++ names" {
	echo '#include <regex>' >regex.cpp
	record -c 1000000 --max-stack 30 g++ -O2 -c regex.cpp
	assert_same_totals
}

@test "inlined frames" {
	build_workload stir stir.c
	record -c 1000000 "$BATS_FILE_TMPDIR/stir"
	assert_same_totals
	grep -q ' stir$' theirs
}

@test "threads that wait" {
	{ eventful_script && echo '101 worker 500 9000 20 start>job start>job@ start>take@futex'; } |
		make_run wall-clock >armprof.data
	assert_same_totals
	run -0 profiler-cli thread markers --thread t-0 --list --json
	assert_json '.flatMarkers | map([.label, .start, .duration, .hasStack]) == [["fsync", 7110, 200, true]]'
}
