# For the suites that check call chains.

# shellcheck disable=SC2034 # `record` uses it
RECORD_WITH=(-e cpu-clock:u -F 2000)

# true_with SOURCE ROUNDS MODE COMPILER [FLAG...]
true_with() {
	build_workload program "$1" "${@:4}" -O2
	record --call-graph "$3" "$BATS_FILE_TMPDIR/program" "$2"
	assert_true_stacks armprof.data "$1" 100
}

# share_of PATTERN AMONG [EXPORT_OPTION...]: the percentage of samples whose folded stack matches a
# Python regular expression, among those that match another. The heaviest others go to stderr.
share_of() {
	"$ARMPROF" export --format folded --weight samples "${@:3}" 2>/dev/null | /usr/bin/python3 -c '
import re, sys
stacks = [line.rsplit(" ", 1) for line in sys.stdin]
among = sorted((int(n), s) for s, n in stacks if re.search(sys.argv[2], s))
others = [(n, s) for n, s in among if not re.search(sys.argv[1], s)]
total = sum(n for n, _ in among)
print(*others[-3:], sep="\n", file=sys.stderr)
print(100 - 100 * sum(n for n, _ in others) / total if total >= 50 else "too few samples")
' "$1" "$2"
}

# assert_stacks PATTERN AMONG [EXPORT_OPTION...]: all match.
assert_stacks() {
	assert_between "$(share_of "$@")" 100 100
}

require_x86_64() {
	[[ $(uname -m) == x86_64 ]] || skip "needs an x86-64 processor"
}
