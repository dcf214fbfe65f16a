#!/usr/bin/env bats
# The chain at every instruction, against a shadow stack; the instruction reader against CFI.

load ../helpers/common
load ../helpers/stacks

setup() {
	require_x86_64
	cd "$BATS_TEST_TMPDIR" || return
	PROGRAM=$BATS_FILE_TMPDIR/program
}

# steps_are_true PERCENT OPTION... COMMAND...
steps_are_true() {
	run "$(tool step-stacks)" --min "$@"
	assert_success
	assert_line --regexp '^[0-9]{3,} steps: .* 0 invented, 0 wrong$'
}

@test "awkward.c, with the loader and the C library" {
	build_workload program awkward.c gcc -O2
	steps_are_true 100 --expect spin,compare,tiny,handler,recurse,big_frame "$PROGRAM" 1
}

@test "errands.c, static and stripped, with no tables for its own code" {
	build_workload twin errands.c clang -O2 -static -fno-asynchronous-unwind-tables
	strip -o "$PROGRAM" "$BATS_FILE_TMPDIR/twin"
	steps_are_true 99.8 --names "$BATS_FILE_TMPDIR/twin" --expect calculate,is_odd,by_name "$PROGRAM"
}

@test "fp: errands.c's own code from gcc and clang" {
	local own=main,parse_items,by_name,append,list_items,matches,sum_of,is_palindrome,is_even,is_odd
	own+=,aligned_checksum,calculate,index_items,churn_memory,recovers,give_up
	for compiler in gcc clang; do
		build_workload program errands.c $compiler -O2 -static -fno-omit-frame-pointer
		steps_are_true 100 --in-main --fp --only $own --expect $own "$PROGRAM"
	done
}

@test "i386: chain.c by tables and by instructions" {
	build_workload program chain.c gcc -O2 -m32 -static -nostdlib -I"$WORKLOADS/i386" "$WORKLOADS/i386/start.c"
	steps_are_true 100 --in-main --expect leaf,heavy "$PROGRAM" 1
	steps_are_true 100 --in-main --fp --expect leaf,heavy "$PROGRAM" 1
}

@test "a table that skips a frame is caught" {
	cat >lie.s <<-'END'
		.globl main
		.type main, @function
		.type liar, @function
		main: .cfi_startproc; call liar; xor %eax, %eax; ret; .cfi_endproc
		liar: .cfi_startproc; .cfi_def_cfa_offset 16; ret; .cfi_endproc
		.section .note.GNU-stack, ""
	END
	gcc -static -o lie lie.s
	run "$(tool step-stacks)" --in-main ./lie
	assert_failure 1
	assert_line --regexp '^  wrong x1 at .*\(liar\+0\).* not .*\(main\+0x5\)$'
}

@test "the instruction reader agrees with the CFI of python3" {
	run "$(tool compare-x86-rules)" /usr/bin/python3 25
	assert_success
	read -r same _ different _ unknown _ <<<"${lines[-1]}"
	((same > 10000 && different * 200 < same && unknown * 50 < same)) || fail "${lines[-1]}"
}
