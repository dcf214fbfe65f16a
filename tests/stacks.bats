#!/usr/bin/env bats
# Sampled call chains against each workload's known call tree.

load helpers/common
load helpers/stacks

FP=-fno-omit-frame-pointer

@test "fp: chain.c from clang is true, and heavy has three quarters" {
	true_with chain.c 500 fp clang $FP
	run --separate-stderr armprof report --children --format json
	assert_between "$(jq '.events[0].rows[] | select(.symbol == "heavy").inclusive_percent' <<<"$output")" 71 79
}

@test "fp: a leaf that gcc gives no frame has its true caller" {
	true_with chain.c 300 fp gcc $FP
}

@test "fp: prologues, library code, signals and a frame larger than the copy" {
	true_with awkward.c 150 fp gcc $FP
}

@test "auto: prologues, library code, signals and deep recursion, without frame pointers" {
	true_with awkward.c 150 auto gcc
	true_with awkward.c 150 auto clang
}

@test "every page fault has its whole stack, at once or from a stored copy" {
	build_workload work time_and_faults.c
	for mode in auto dwarf; do
		armprof record -q -e page-faults:u -c 1 -m 8M --call-graph $mode,1k "$BATS_FILE_TMPDIR/work" 0 2000
		run -0 --separate-stderr armprof export --format folded --focus '^poke$'
		assert_output --regexp '^work;_start(;[a-z_]*libc[^;]*){2};main;take_faults;poke 2000$'
	done
}

@test "auto: .debug_frame entries of discarded functions do not mislead" {
	require_x86_64
	# The discarded function is larger than all the rest, and its entry stays at address 0.
	cat >unused.c <<-'END'
		void unused(void) { __asm__(".cfi_def_cfa_offset 16; .skip 20000"); }
		__attribute__((constructor)) void kept(void) { __asm__("nop"); }
	END
	gcc -O2 -g -fno-asynchronous-unwind-tables -fno-toplevel-reorder -ffunction-sections -Wl,--gc-sections -o chain unused.c "$WORKLOADS/chain.c"
	record ./chain 300
	assert_true_stacks armprof.data chain.c 100
}

@test "auto: the tables of a program linked by gold, which orders them differently" {
	require_x86_64
	# Only the tables lead out of this function.
	build_workload program x86_assembly.c gcc -O2 -fuse-ld=gold
	record "$BATS_FILE_TMPDIR/program" cfi-expression
	assert_stacks '^program;_start;.*;main;run;cfi_expression$' 'cfi_expression$'
}

@test "auto: no tables at all" {
	true_with awkward.c 150 auto gcc -fno-asynchronous-unwind-tables
}

@test "auto: alloca, realignment, nested signals, a thread and a coroutine" {
	true_with frames.c 20 auto gcc
	true_with frames.c 20 auto clang
}

@test "auto: a static, stripped program's stacks reach their first frames" {
	build_workload program frames.c gcc -O2 -static -s
	record "$BATS_FILE_TMPDIR/program" 15
	assert_stacks '^program;program\+0x' .
}

@test "fp: alloca, realignment, nested signals, a thread and a coroutine" {
	true_with frames.c 20 fp gcc $FP
}

@test "dwarf: report finds the same stacks in the stored copies" {
	true_with awkward.c 150 dwarf,32768 gcc
}

@test "none: only the pc, and no mark" {
	build_workload program chain.c
	record --call-graph none "$BATS_FILE_TMPDIR/program" 100
	assert_stacks '^program;leaf$' leaf
}

@test "the distribution's python3 reaches the first frame" {
	record --native-only /usr/bin/python3 "$WORKLOADS/interpret.py" 6
	assert_stacks '^python3;_start(;|$)' '^(?!.*(_dl_|ld-linux))'
}

@test "the distribution's xz reaches the first frame, in threads too" {
	head -c 1500000 /usr/bin/python3 >input
	record xz -kf -T2 --block-size=800k input
	assert_stacks '^xz;(?!\[truncated\])' .
	assert_stacks '^xz;[^;]*(clone|libc\.so)[^;]*;[^;]*(start_thread|libc\.so)' '^(?!.*;xz\+).*liblzma'
}

@test "an i386 process is unwound as one" {
	require_x86_64
	local i386=(gcc -m32 -static -nostdlib -I"$WORKLOADS/i386" "$WORKLOADS/i386/start.c")
	true_with chain.c 300 auto "${i386[@]}"
	true_with chain.c 300 fp "${i386[@]}" $FP
}
