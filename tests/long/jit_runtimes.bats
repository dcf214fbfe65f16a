#!/usr/bin/env bats
# Real runtimes, without frame pointers: their code has names and true, whole stacks.
# shellcheck disable=SC2016 # the programs are for node and awk

load ../helpers/common
load ../helpers/names

RECORD_WITH=(-e cpu-clock:u -m 64M)
JAVA_MAP=(-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit)

setup_file() {
	javac -d "$BATS_FILE_TMPDIR" "$WORKLOADS/jit/Work.java"
	export CLASSPATH=$BATS_FILE_TMPDIR
}

teardown() {
	[[ ! ${TARGET:-} ]] || kill "$TARGET" 2>/dev/null || true
	[[ ! -s pid ]] || rm -f "/tmp/perf-$(cut -d' ' -f1 pid).map"
	assert_no_sanitizer_report
}

assert_named_and_whole() {
	report -s symbol
	assert_json '.events[0].stacks.complete_percent >= 95'
	report_module '[jit]' -s symbol
	assert_share 99 '.symbol | test("^\\[jit\\]| \\| ") | not'
}

# callers_of REGEX: the frames found straight above a matching one.
callers_of() {
	armprof export --format folded --full-names 2>/dev/null | sed 's/ [0-9]*$//' |
		WANTED=$1 awk -F';' '{ for (i = 2; i <= NF; i++) if ($i ~ ENVIRON["WANTED"]) print $(i - 1) }' |
		sort -u
}

# assert_callers CALLEE CALLERS: it has some, and no others. Both are regular expressions.
assert_callers() {
	callers_of "$1" >callers
	assert [ -s callers ]
	run grep -Ev "$2|^\[truncated\]$" callers
	assert_output ''
}

@test "the JVM" {
	record java "${JAVA_MAP[@]}" Work 300 >pid
	assert_named_and_whole
}

@test "the JVM's callers are those of the source" {
	record java "${JAVA_MAP[@]}" -XX:-Inline Work 100 >pid
	assert_named_and_whole
	assert_callers 'Work\.fib' 'Work\.(fib|main)|^Interpreter$'
	assert_callers 'Integer\.toString' 'Work\.words|Integer\.toString|^Interpreter$'
	assert_callers 'TimSort\.merge(Lo|Hi)' 'TimSort\.mergeAt|^Interpreter$'
	assert_callers 'TimSort\.mergeAt' 'TimSort\.merge(Force)?Collapse|^Interpreter$'
	assert_callers 'HashMap\.merge' 'Work\.lambda|^Interpreter$'
}

@test "a running JVM gets names by the line that armprof prints" {
	java Work 100000 3>&- &
	TARGET=$!
	echo $TARGET >pid
	wait_until jcmd $TARGET VM.version >/dev/null
	record -p $TARGET --duration 2
	report
	local line
	line=$(jq -r '.warnings[].message | capture("`(?<line>armprof record.*jcmd.*)`").line' <<<"$output")
	assert [ "$line" ]
	eval "${line/record/record -q ${RECORD_WITH[*]}}"
	assert_named_and_whole
}

@test "node, by the options that armprof prints, with a map and with a jitdump" {
	local script='function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
		function order(a, b) { return a < b ? -1 : a > b ? 1 : 0; }
		function words() { return Array.from({ length: 2e4 }, (_, i) => (i * 7919 % 5e3).toString(36)); }
		function main(n) { while (n--) fib(27) + words().sort(order).length; }
		main(Number(process.argv[1]));
		console.log(String(process.pid));'
	local option
	record node -e "$script" 10
	report
	assert_warning missing-symbols 'node with --perf-basic-prof --interpreted-frames-native-stack.*--perf-prof'
	for option in --perf-basic-prof --perf-prof; do
		record node $option --interpreted-frames-native-stack -e "$script" 100 >>pid
		assert_named_and_whole
		assert_callers '^(JS|LazyCompile|Function):fib' ':(fib|main) '
	done
	sed -i 1q pid
}

@test "LuaJIT" {
	record luajit -e 'local function mix(n) local x = 1 for i = 1, n do x = (x * 31 + i) % 1009 end return x end
		while os.clock() < 1 do pcall(mix, 1e5) end'
	report -s module
	assert_share 80 '.module == "[jit]"'
	assert_json '.events[0].stacks.complete_percent >= 99'
	assert_callers '^\[jit\]' '^lua_pcall$'
}

@test "Python 3.12's trampolines" {
	record "$("$ROOT/scripts/conda-forge" python=3.12)/bin/python3" -X perf "$WORKLOADS/jit/work.py" >pid
	report --children -s symbol
	assert_json '.events[0].stacks.complete_percent >= 99'
	assert_row '(.symbol | startswith("py::round_trip")) and .inclusive_percent > 80'
}
