# Compares armprof with perf. Load it after helpers/common or helpers/guest.

# Keeps perf's configuration and its cache of binaries out of the tests.
export PERF_CONFIG=/dev/null PERF_BUILDID_DIR=$BATS_RUN_TMPDIR/perf-cache

# Some kernels refuse an ordinary user an event that does not leave out the kernel's chain.
perf_record() {
	((EUID == 0)) || set -- --user-callchains "$@"
	perf record -q -N --no-bpf-event "$@"
}

# perf_counts FILE [OPTION...]: sorted lines of "SAMPLES FUNCTION" for named functions, of any event.
perf_counts() {
	perf report -i "$1" "${@:2}" --stdio -q --no-children --no-group -g none -F sample,sym -t '|' |
		sed -n 's/^ *\([0-9][0-9]*\) *|\[.\] \([^ ]*\).*/\1 \2/p' | grep -v ' 0x\| 00' | sum_counts
}

# armprof_counts FILE [OPTION...]: the same from armprof.
armprof_counts() {
	"$ARMPROF" report -i "$1" "${@:2}" --format json |
		jq -r '.events[].rows[] | "\(.samples) \(.symbol)"' | grep -v '+0x\| null$' | sum_counts
}

sum_counts() {
	awk '{ sum[$2] += $1 } END { for (name in sum) print sum[name], name }' | sort -k2
}

# The functions of chain.c. Elsewhere the two tools may prefer different aliases.
chain_functions() {
	grep -E ' (main|outer|heavy|light|leaf)$'
}

# assert_same_counts PERF_COUNTS ARMPROF_COUNTS
assert_same_counts() {
	assert_regex "$2" '[1-9][0-9]+ leaf'
	assert_equal "$(chain_functions <<<"$1")" "$(chain_functions <<<"$2")"
}

# perf_totals FILE: lines of "EVENT SAMPLES SUM_OF_PERIODS", by event.
perf_totals() {
	perf script -i "$1" -G -F period,event |
		awk '{ sub(/:$/, "", $2); samples[$2]++; sum[$2] += $1 }
			END { for (event in sum) printf "%s %d %.0f\n", event, samples[event], sum[event] }' |
		sort
}

armprof_totals() {
	"$ARMPROF" report -i "$1" "${@:2}" --format json |
		jq -r '.events[] | select(.samples > 0) | "\(.name) \(.samples) \(.total)"' | sort
}

# perf_folded FILE: the stacks as perf names them.
perf_folded() {
	perf script -i "$1" --max-stack 1024 --no-inline -F comm,ip,sym |
		awk '/^\t/ { stack = ";" $2 stack; next }
			NF { comm = $1; next }
			{ count[comm stack]++; stack = "" }
			END { for (stack in count) print stack, count[stack] }'
}

# assert_perf_sees_true_stacks FILE: of the samples in chain.c's leaf.
assert_perf_sees_true_stacks() {
	perf_folded "$1" | grep ';leaf ' | "$ROOT/tests/tools/score-stacks" "$WORKLOADS/chain.c" 100
}
