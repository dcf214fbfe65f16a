# Loaded by every Bats suite. docs/testing.md lists what it offers.
# shellcheck disable=SC2034 # the suites use these variables

bats_require_minimum_version 1.5.0
export BATS_LIB_PATH=${BATS_LIB_PATH:-}:/usr/lib/bats:/usr/local/lib/bats:/usr/lib
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
WORKLOADS=$ROOT/tests/workloads
BUILD=${ARMPROF_BUILD:-$ROOT/build}

if ((EUID != 0)) && grep '^# needs root: ' "$BATS_TEST_FILENAME" >&2; then
	echo "Run this suite through sudo, as make does." >&2
	exit 1
fi

# publish FILE NAME: prints the path of a copy that any user can run, wherever the checkout is.
publish() {
	local copy=$BATS_RUN_TMPDIR/public/$2
	if [[ ! -e $copy ]]; then
		mkdir -p "${copy%/*}"
		chmod a+x "$BATS_RUN_TMPDIR"
		install -m 755 "$1" "$copy" || return
	fi
	echo "$copy"
}

ARMPROF=$(publish "${ARMPROF:-$BUILD/armprof}" bin/armprof)
ARMPROF_PLAIN=$(publish "$ROOT/build/armprof" plain/armprof)
PATH=${ARMPROF%/*}:$PATH
export ARMPROF LC_ALL=C.UTF-8
unset DEBUGINFOD_URLS NO_COLOR PAGER

export SANITIZER_LOGS=${SANITIZER_LOGS:-$BATS_RUN_TMPDIR/sanitizer}
[[ -d $SANITIZER_LOGS ]] || install -d -m 1777 "$SANITIZER_LOGS"
export ASAN_OPTIONS=log_path=$SANITIZER_LOGS/report:exitcode=99:allocator_may_return_null=1
export UBSAN_OPTIONS=log_path=$SANITIZER_LOGS/report:exitcode=99:print_stacktrace=1
export TSAN_OPTIONS=log_path=$SANITIZER_LOGS/report:exitcode=99

# Each test starts in its own empty folder. A suite may define its own setup and teardown.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	assert_no_sanitizer_report
}

# A report can come from a command whose status the test ignores, so the files are the evidence.
assert_no_sanitizer_report() {
	local reports=("$SANITIZER_LOGS"/*)
	[[ -e ${reports[0]} ]] || return 0
	cat "${reports[@]}"
	rm -f "${reports[@]}"
	return 1
}

# tool NAME: the path of the program built from tests/tools/NAME.c or tests/tools/NAME/.
tool() {
	publish "$BUILD/tests/tools/$1" "tools/$1"
}

# shim NAME: the path of tests/shims/NAME.c, for LD_PRELOAD.
shim() {
	publish "$ROOT/build/tests/shims/$1.so" "shims/$1.so"
}

# build_workload OUTPUT SOURCE [COMPILER [FLAG...]]: tests/workloads/SOURCE becomes
# $BATS_FILE_TMPDIR/OUTPUT. The default is `gcc -O2 -g`.
build_workload() {
	local output=$BATS_FILE_TMPDIR/$1 source=$WORKLOADS/$2
	shift 2
	(($#)) || set -- gcc -O2 -g
	"$1" -o "$output" "$source" "${@:2}"
}

# record [OPTION...] COMMAND...: quietly, with the options in RECORD_WITH, which a suite may set.
RECORD_WITH=(-e cpu-clock:u)
record() {
	armprof record -q "${RECORD_WITH[@]}" "$@"
}

# report [-STATUS] [OPTION...]: leaves the JSON in $output. The status must be that one, or 0.
report() {
	local expected=-0
	[[ ${1:-} != -[0-9] ]] || { expected=$1 && shift; }
	run "$expected" --separate-stderr armprof report --format json "$@"
}

# line_of SOURCE TEXT: the number of the first line of tests/workloads/SOURCE that holds the text.
line_of() {
	grep -nF -m1 -- "$2" "$WORKLOADS/$1" | cut -d: -f1
}

# address_of FILE SYMBOL: as nm has it, in the form of the JSON.
address_of() {
	printf '%#x\n' "0x$(nm "$1" | awk -v name="$2" '$3 == name { print $1 }')"
}

# time_at_work DATA OPTION...: from the first sample in the workload's loop to the last. Start-up
# and exit are in no workload's call tree, and a short or emulated run makes them a large share.
time_at_work() {
	armprof script -i "$@" -G -F time --symbol leaf,spin 2>/dev/null |
		awk '{ sub(":", ""); last = $1; if (NR == 1) first = $1 } END { print first "," last }'
}

# assert_true_stacks RECORDING SOURCE MIN_PERCENT [EXPORT_OPTION...]: scores the stacks against the
# call tree that tests/workloads/SOURCE declares.
assert_true_stacks() {
	local folded
	folded=$("$ARMPROF" export --format folded --weight samples -i "$1" "${@:4}" \
		--time "$(time_at_work "$1" "${@:4}")") || return
	"$ROOT/tests/tools/score-stacks" "$WORKLOADS/$2" "$3" <<<"$folded"
}

# assert_json [JQ_OPTION...] FILTER: the filter is true of $output.
assert_json() {
	[[ $output ]] && jq -e "$@" <<<"$output" >/dev/null && return
	fail "not true: ${*: -1}"$'\n'"of: ${output:0:1500}"
}

# assert_warning CODE [REGEX]: the JSON in $output has such a warning.
assert_warning() {
	assert_json --arg code "$1" --arg text "${2:-}" \
		'any(.warnings[]; .code == $code and (.message | test($text)))'
}

# assert_between VALUE LOW HIGH: inclusive, and for fractions too.
assert_between() {
	[[ $1 =~ ^-?[0-9.]+(e[-+]?[0-9]+)?$ ]] && awk "BEGIN { exit !($2 <= $1 && $1 <= $3) }" && return
	fail "'$1' is not between $2 and $3"
}

# unwrap: joins the continued lines of $output, since where they break depends on the figures.
unwrap() {
	output=${output//$'\n  '/ }
}

# assert_stderr ARG...: assert_output for the $stderr of `run --separate-stderr`.
assert_stderr() {
	output=$stderr assert_output "$@"
}

refute_stderr() {
	output=$stderr refute_output "$@"
}

# wait_until COMMAND...: retries for up to 20 s.
wait_until() {
	local deadline=$((SECONDS + 20))
	until "$@"; do
		((SECONDS < deadline)) || fail "still false after 20 s: $*" || return
		sleep 0.02
	done
}
