#!/usr/bin/env bats
# export --format perf, as perf reads it.

load helpers/common
load helpers/perf

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload chain chain.c
	build_workload fixed chain.c gcc -O2 -g -no-pie
	build_workload other chain.c gcc -O1 -g -no-pie -Dleaf=other_leaf
	build_workload lld chain.c clang -O2 -g -fuse-ld=lld
	armprof record -q -e cpu-clock:u,page-faults/period=1/u -o chain.data ./chain 200
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	DATA=$BATS_FILE_TMPDIR
}

@test "perf reads every event, with the same counts and periods" {
	armprof export --format perf -i "$DATA/chain.data" -o perf.data
	assert_same_counts "$(perf_counts perf.data)" "$(armprof_counts "$DATA/chain.data")"
	assert_equal "$(perf_totals perf.data)" "$(armprof_totals "$DATA/chain.data")"
	run -0 --separate-stderr perf report -i perf.data --stdio
	refute_stderr --regexp 'Warning|rror|order'
}

@test "perf sees true stacks, build IDs, and each sample's thread and time" {
	armprof export --format perf -i "$DATA/chain.data" --event cpu-clock:u -o perf.data
	assert_perf_sees_true_stacks perf.data
	run -0 perf buildid-list -i perf.data
	assert_line "$(readelf -n "$DATA/chain" | sed -n 's/.*Build ID: //p') $DATA/chain"
	assert_equal "$(perf script -i perf.data -G -F comm,pid,tid,time | tr -d ' ')" \
		"$(armprof script -i "$DATA/chain.data" --event cpu-clock:u -G -F comm,pid,tid,time | tr -d ' ')"
}

@test "through a pipe" {
	assert_same_counts "$(armprof export --format perf -i "$DATA/chain.data" | perf_counts -)" \
		"$(armprof_counts "$DATA/chain.data")"
}

@test "armprof reads its export back" {
	armprof export --format perf -i "$DATA/chain.data" -o perf.data
	assert_equal "$(armprof_totals perf.data)" "$(armprof_totals "$DATA/chain.data")"
	assert_equal "$(armprof export --format folded -i perf.data --module chain)" \
		"$(armprof export --format folded -i "$DATA/chain.data" --module chain)"
}

@test "a cut chain ends in [truncated] for perf, and keeps its reason for armprof" {
	record --max-stack 2 "$DATA/chain" 40
	armprof export --format perf -o perf.data
	run -0 perf_folded perf.data
	assert_line --regexp '^chain;\[truncated\];heavy;leaf [0-9]+$'
	report -i perf.data
	assert_warning truncated-stacks 'max-stack'
}

@test "the export of an unfinished recording does not look whole" {
	head -c -1 "$DATA/chain.data" >armprof.data
	run -3 armprof export --format perf -o perf.data
	report -3 -i perf.data
	assert_warning damaged-recording 'exported from'
	run -0 perf report -i perf.data --stdio --header
	assert_output --regexp 'lost 1 chunks'
	assert_output --partial 'the recording was damaged'
}

@test "merged runs whose programs shared addresses, and lld's layout" {
	local program inputs=()
	for program in fixed other chain lld; do
		armprof record -q -e cpu-clock:u -o "$program.data" setarch -R "$DATA/$program" 60
		inputs=(-i "$program.data" "${inputs[@]}")
	done
	armprof export --format perf "${inputs[@]}" -o perf.data
	assert_equal "$(perf_counts perf.data | grep leaf)" "$(armprof_counts "${inputs[@]:1}" | grep leaf)"
	assert_equal "$(perf_counts perf.data | grep -c leaf)" 2
	perf script -i perf.data -G -F time | sort -cn
	assert_equal "$(perf_folded perf.data | grep 'leaf ' | grep -vc ';main;outer;')" 0
}

@test "a process that runs one program after another" {
	# shellcheck disable=SC2016 # for the inner shell
	armprof record -q -e cpu-clock:u sh -c 'i=0; while [ $((i += 1)) -lt 30000 ]; do :; done
		"$0" 60 & exec "$1" 60' "$DATA/other" "$DATA/fixed"
	armprof export --format perf -o perf.data
	assert_equal "$(perf script -i perf.data -G -F comm,ip,dso | awk '/\/(fixed|other)\)/ { print $1 }' | sort | uniq -c | awk '{ print $2, $1 }')" \
		"$(armprof report -s comm --module fixed,other --format json | jq -r '.events[0].rows[] | "\(.comm) \(.samples)"' | sort)"
}

@test "forks, execs and exits are the real ones" {
	# shellcheck disable=SC2016 # for the script
	printf '%s\n' 'echo $$ >parent' '"$1" 20 &' 'echo $! >child' wait >script.sh
	record sh script.sh "$DATA/chain"
	armprof export --format perf -o perf.data
	run -0 perf script -i perf.data --show-task-events -G -F tid,time
	assert_line --partial "PERF_RECORD_FORK($(<child):$(<child)):($(<parent):$(<parent))"
	assert_line --partial "PERF_RECORD_COMM exec: chain:$(<child)/"
	assert_regex "$(grep -A1 "PERF_RECORD_EXIT($(<child):" <<<"$output")" "PERF_RECORD_EXIT.$(<parent):"
}

@test "standard output that is a file gets file mode" {
	armprof export --format perf -i "$DATA/chain.data" -o named.data
	armprof export --format perf -i "$DATA/chain.data" >redirected.data
	cmp named.data redirected.data
}

@test "a binary that is not at hand is warned of, and found through --debug-dir" {
	cp "$DATA/lld" app
	armprof record -q -e cpu-clock:u ./app 60
	mkdir kept
	mv app kept/
	run -0 armprof export --format perf -o perf.data
	assert_output --regexp 'app is not at hand.*--sysroot'
	run -0 perf report -i perf.data --stdio -q --no-children -g none -s dso
	assert_line --index 0 --partial app
	armprof export --format perf --debug-dir kept -o perf.data
	assert_same_counts "$(perf_counts perf.data)" "$(armprof_counts armprof.data)"
}

@test "a full disk is an error" {
	run -2 armprof export --format perf -i "$DATA/chain.data" -o /dev/full
	assert_output --partial 'No space left'
}
