#!/usr/bin/env bats
# Stacks and names in code that is not plain compiled C: Go, exceptions, signal stacks, retpolines.

load helpers/common
load helpers/go
load helpers/stacks

setup_file() {
	export GOCACHE=$BATS_FILE_TMPDIR/cache CGO_ENABLED=0
	cd "$BATS_FILE_TMPDIR" && build_go frames frames
}

assert_no_false_edge() {
	run "$(tool check-edges)" armprof.data
	assert_success
	assert_output --regexp 'edges: [0-9]{2,} proved'
}

@test "a stripped Go program has the names and lines of go tool addr2line" {
	cp "$BATS_FILE_TMPDIR"/frames* .
	assert_go_lines frames 20
}

@test "and the inlined frames of runtime.Callers" {
	cp "$BATS_FILE_TMPDIR"/frames* .
	assert_go_inlining frames
}

@test "and both without section headers" {
	cp "$BATS_FILE_TMPDIR"/frames* .
	llvm-objcopy --strip-sections frames frames-stripped
	assert_go_inlining frames
}

@test "its chains cross from the system stack to the goroutine's" {
	require_x86_64
	GODEBUG=asyncpreemptoff=1 record "$BATS_FILE_TMPDIR/frames-stripped" 1500000
	local callers='runtime.goexit;runtime.main;main.main;main.walker;runtime.Callers;runtime.callers'
	assert_stacks "^frames-stripped;$callers;runtime.systemstack;" 'runtime.callers.func1;'
	assert_no_false_edge
}

@test "a goroutine whose stack is being grown is read for its callers" {
	GOMAXPROCS=1 record "$BATS_FILE_TMPDIR/frames-stripped" grow
	local callers='runtime.goexit;main.main.(func|gowrap)1(;main.grow)+'
	assert_stacks "^frames-stripped;(\[truncated\]|$callers);runtime.morestack;" '(main.grow|\]);runtime.morestack;'
	assert_between "$(share_of ';main.grow;' 'runtime.newstack;runtime.copystack')" 10 100
	assert_no_false_edge
}

@test "at every instruction of Go's changes of stack, a chain is true or marked" {
	require_x86_64
	build_go switches switches
	GOMAXPROCS=1 GODEBUG=asyncpreemptoff=1 run "$(tool step-stacks)" --go --min 98 ./switches-stripped 1
	assert_success
	assert_line --regexp '^[0-9]{4,} steps: .* 0 invented, 0 wrong$'
}

@test "a C++ exception that is being delivered has its true callers" {
	require_x86_64
	g++ -O2 -o throws "$WORKLOADS/corpus/throws.cpp"
	record ./throws 1
	assert_stacks ';main;guarded;relay;fail[^;]*;__cxa_throw;_Unwind_RaiseException;' '^throws;[^[].*_Unwind_RaiseException;'
	assert_between "$(share_of '^throws;_start;' '_Unwind_')" 99 100
	assert_no_false_edge
}

@test "an unused page in a frame cuts chains only until it has been read once" {
	cat >sparse.c <<-'END'
		#include <time.h>
		volatile long sink;
		__attribute__((noinline)) void spin(void) { for (int i = 0; i < 100000; i++) sink++; }
		__attribute__((noinline)) int sparse(void) { volatile char room[20000]; room[0] = 1; spin(); return room[0]; }
		int main(void) { while (clock() < CLOCKS_PER_SEC) sparse(); }
	END
	gcc -O2 -static -fomit-frame-pointer -fno-stack-clash-protection -o sparse sparse.c
	record ./sparse
	assert_stacks '^sparse;(_start;.*;main|\[truncated\]);sparse;spin$' 'spin$'
	assert_between "$(share_of ';main;' 'spin$')" 50 100
}

@test "a handler on an alternate stack leads back to main by frame pointers" {
	build_workload program alternate_stack.c gcc -O2 -fno-omit-frame-pointer
	record "$BATS_FILE_TMPDIR/program"
	assert_stacks ';main;(\[unknown\]|poke);.*;handler;spin$' 'spin$'
}

@test "lld's retpoline stubs are named and unwound" {
	require_x86_64
	echo 'long labs(long); int main(void) { for (long i = 0; i < 30000000; i++) labs(i); }' >calls.c
	for binding in lazy now; do
		gcc -O2 -fno-builtin -fuse-ld=lld -Wl,-z,retpolineplt,-z,$binding -o calls calls.c
		record ./calls
		assert_stacks '^calls;_start;.*;main;(labs@plt|\.plt)$' 'plt$'
	done
}

@test "the judge of edges catches a table that skips a frame" {
	require_x86_64
	cat >lie.s <<-'END'
		.globl main
		.type main, @function; .type middle, @function; .type liar, @function
		main: .cfi_startproc; call middle; xor %eax, %eax; ret; .cfi_endproc
		middle: .cfi_startproc; call liar; ret; .cfi_endproc
		liar: .cfi_startproc; .cfi_def_cfa_offset 16; mov $100000000, %ecx
		1: dec %ecx; jnz 1b; ret; .cfi_endproc
		.section .note.GNU-stack, ""
	END
	gcc -o lie lie.s
	record ./lie
	run -1 "$(tool check-edges)" armprof.data
	assert_line --regexp '^  false x[0-9]+: .*\(main\+0x5\) calls .*\(liar\+'
}
