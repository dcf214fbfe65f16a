#!/usr/bin/env bats
# Files from machines and recorders that are not at hand, laid out by tools/make-perf-data.

load helpers/common

setup_file() {
	build_workload chain chain.c gcc -O0 -g -no-pie -fno-omit-frame-pointer
}

make_data() {
	"$ROOT/tests/tools/make-perf-data" "$1" "$BATS_FILE_TMPDIR/chain" >armprof.data
}

folded() {
	run -0 --separate-stderr armprof export --format folded --weight samples "$@"
}

@test "the parts of an event on two core types are one event" {
	local kind
	for kind in hybrid-unnamed hybrid; do
		make_data "$kind"
		folded --event cycles
		assert_output $'app;leaf 90\napp;main 10'
	done
	report -s core-type
	assert_json '[.events[] | .name, (.rows[] | [.core_type, .samples])] ==
		["cycles", ["armv8_cortex_a76", 90], ["armv8_cortex_a55", 10]]'
}

@test "a precise sample is at its exact pc, under the callers that are its own" {
	make_data precise
	folded
	assert_output $'app;[truncated];leaf 4\napp;main;outer;heavy 2\napp;main;outer;heavy;leaf 1'
	report -s pc -S leaf
	assert_json '[.events[0].rows[].samples] == [5]'
}

@test "a precise sample in the kernel has no caller from an interrupt that may be in another function" {
	make_data precise-in-kernel
	run -0 --separate-stderr armprof script -F ip
	assert_equal "$(xargs <<<"${output//ffffffff8100/}")" '0000 1000 2000 0000 0 2000 0000 0 2000'
}

@test "a file without build IDs says that its binaries are taken on trust" {
	make_data old-pipe
	report
	assert_warning unchecked-binaries buildid-mmap
}

@test "what a file cannot tell, and what is not read of it, is noted" {
	make_data old-pipe
	report
	assert_warning foreign-format 'no end mark'
	make_data simpleperf
	report
	assert_warning foreign-format no-callchain-joiner
	make_data unread-fields
	report
	assert_warning foreign-format 'branch stacks'
	assert_warning foreign-format 'fields are not read'
	make_data hybrid
	report
	assert_json 'all(.warnings[]; .message | test("joiner|branch stacks|fields") | not)'
}

@test "deferred call chains join their samples, in whichever order they come" {
	make_data deferred
	folded
	assert_line 'app;main;outer;heavy;leaf;[unknown] 4'
	assert_line 'app;[truncated];[unknown] 1'
	run -0 --separate-stderr armprof script -G --ns -F time
	assert_equal "${#lines[@]}" 8
	sort -cn <<<"$output"
}

@test "a pipe without a last round is whole from an old perf, and cut from a new one" {
	make_data old-pipe
	folded
	assert_output 'app;leaf 1'
	make_data cut-pipe
	run -3 armprof report
}

@test "simpleperf: stored names, bytecode frames, and JIT code whose address is reused" {
	local kind callers='app;__start_thread;art::Invoke;java.lang.Thread.run'
	for kind in simpleperf simpleperf-protobuf; do
		make_data "$kind"
		folded --event cpu-cycles
		assert_output "app;[truncated];java.lang.Thread.run;App.first 1
$callers;App.first 1
$callers;App.second;do_futex 1
$callers;script 1"
		folded --event branch-misses -S App.second
		assert_output "$callers;App.second 1"
	done
}

@test "samples that the kernel dropped are not blamed on the ring" {
	make_data dropped
	report
	assert_json '.lost == 8'
	assert_warning lost-samples '^the kernel dropped 3 samples'
	assert_warning lost-samples '^5 samples'
}

@test "page faults that perf sampled at a frequency are said to be booked early" {
	make_data faults-at-frequency
	report
	assert_warning foreign-format 'weighs the events that came after it'
}

@test "a BPF program has its name for as long as it is loaded" {
	make_data bpf
	report
	assert_json '[.events[0].rows[] | [.module, .samples, (.symbol | ltrimstr("bpf_prog_"))]] |
		.[1:] == [["[bpf]", 2, "2_second"], ["[bpf]", 1, "1_first"]] and .[0][1] == 4'
}

@test "an architecture that the file does not name is said to be a guess" {
	make_data small-kernel
	report
	assert_warning foreign-format 'taken for ARM'
}
