#!/usr/bin/env bats
# Stacks that go beyond the copy or beyond compiled code: what is found, and what is marked.

load helpers/common
load helpers/perf
load helpers/stacks

setup_file() {
	build_workload plain beyond.c gcc -O2 -fomit-frame-pointer
	build_workload framed beyond.c gcc -O2 -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer
	[[ $(uname -m) != x86_64 ]] || build_workload assembly x86_assembly.c gcc -O2 -fno-omit-frame-pointer
}

# assert_hint TEXT: the report says this about the truncated stacks.
assert_hint() {
	run --separate-stderr armprof report --format json
	# shellcheck disable=SC2016 # jq's variable
	assert_json --arg text "$1" 'any(.warnings[]; .code == "truncated-stacks" and (.message | contains($text)))'
}

@test "a stack deeper than the copy is marked, with what to raise" {
	require_x86_64
	record --call-graph auto,32768 "$BATS_FILE_TMPDIR/plain" deep
	assert_stacks '^plain;\[truncated\](;descend){7,33};spin$' 'spin$'
	assert_hint "--call-graph auto,"
	record --call-graph auto,65528 "$BATS_FILE_TMPDIR/plain" deep
	assert_stacks '^plain;_start;.*;main(;descend){60};spin$' 'spin$'
}

@test "frame pointers continue it" {
	record "$BATS_FILE_TMPDIR/framed" deep
	assert_stacks '^framed;[^[]*;main(;descend){60};spin$' 'spin$'
}

@test "past the end of the kernel's chain it is marked again" {
	record --call-graph auto,32768 "$BATS_FILE_TMPDIR/framed" deeper
	assert_stacks '^framed;\[truncated\](;descend){100,199};spin$' 'spin$'
}

@test "--max-stack cuts the outer frames and says so" {
	record --max-stack 5 "$BATS_FILE_TMPDIR/plain" deep
	assert_stacks '^plain;\[truncated\](;descend){4};spin$' 'spin$'
	assert_hint "--max-stack"
}

@test "a page that was never used ends the copy, and frame pointers lead past it" {
	require_x86_64
	record --call-graph auto,32768 "$BATS_FILE_TMPDIR/plain" sparse
	assert_stacks '^plain;\[truncated\];untouched;spin$' 'spin$'
	assert_hint "not in memory"
	record "$BATS_FILE_TMPDIR/framed" sparse
	assert_stacks '^framed;[^[]*;main;untouched;spin$' 'spin$'
}

@test "a handler on an alternate stack leads to what it interrupted" {
	require_x86_64
	record --call-graph auto,32768 "$BATS_FILE_TMPDIR/plain" signal
	assert_stacks '^plain;\[truncated\];interrupted;[^;]+;handler;spin$' 'spin$'
	assert_hint "another stack"
	record "$BATS_FILE_TMPDIR/framed" signal
	assert_stacks '^framed;[^[]*;main;interrupted;[^;]+;handler;spin$' 'spin$'
}

@test "assembly with no CFI, wrong CFI or a CFI expression has its true caller" {
	require_x86_64
	for case in no-cfi wrong-cfi cfi-expression; do
		record "$BATS_FILE_TMPDIR/assembly" $case
		assert_stacks "^assembly;_start;.*;main;run;${case/-/_}\$" "${case/-/_}\$"
	done
}

@test "a compressed .debug_frame is read, but not by fp" {
	require_x86_64
	build_workload debug x86_assembly.c gcc -O2 -g -gz -fno-asynchronous-unwind-tables
	record "$BATS_FILE_TMPDIR/debug" cfi-expression
	assert_stacks '^debug;_start;.*;main;run;cfi_expression$' 'cfi_expression$'
	record --call-graph fp "$BATS_FILE_TMPDIR/debug" cfi-expression
	assert_stacks '^debug;\[truncated\];cfi_expression$' 'cfi_expression$'
}

@test "generated code has its true caller, whatever its frame pointer holds" {
	require_x86_64
	for case in jit-record jit-frameless jit-unmapped jit-misaligned jit-cycle; do
		record "$BATS_FILE_TMPDIR/assembly" $case
		assert_stacks '^assembly;_start;.*;main;run;[^;]*jit[^;]*$' 'jit[^;]*$'
	done
}

@test "without its bytes, a frame pointer that holds data ends the chain" {
	require_x86_64
	for case in jit-unmapped jit-misaligned jit-cycle; do
		record --call-graph dwarf "$BATS_FILE_TMPDIR/assembly" $case
		assert_stacks '^assembly;\[truncated\](;[^;]*jit[^;]*){1,2}$' 'jit[^;]*$'
	done
}

@test "the kernel's chain alone is whole only if no caller is missing" {
	require_x86_64
	build_workload clang-chain chain.c clang -O2 -fno-omit-frame-pointer
	build_workload gcc-chain chain.c gcc -O2 -fno-omit-frame-pointer
	local perf=(perf_record -e cpu-clock:u -F 3000 -g -o armprof.data)
	"${perf[@]}" "$BATS_FILE_TMPDIR/clang-chain" 100
	assert_stacks '^clang-chain;[^[]*;main;outer;(heavy|light);leaf$' 'leaf$'
	"${perf[@]}" "$BATS_FILE_TMPDIR/gcc-chain" 100
	assert_stacks '^gcc-chain;\[truncated\];.*main;outer;\[unknown\];leaf$' 'leaf$'
}
