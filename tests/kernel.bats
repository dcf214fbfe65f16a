#!/usr/bin/env bats
# Samples in the kernel, and of the whole machine.
# needs root: an ordinary user sees neither

load helpers/common
load helpers/names
load helpers/perf

setup_file() {
	build_workload chain chain.c gcc -O0 -g -fno-omit-frame-pointer
	build_workload work time_and_faults.c gcc -O1 -g
}

teardown() {
	[[ ! ${TARGET:-} ]] || kill -KILL "$TARGET" 2>/dev/null || true
	assert_no_sanitizer_report
}

@test "-a and -C see what was already running" {
	taskset -c 0 "$BATS_FILE_TMPDIR/work" 60000 1 3>&- &
	TARGET=$!
	wait_until grep -qx work "/proc/$TARGET/comm"
	for cpus in -a -C0; do
		armprof record -q $cpus --call-graph none taskset -c 0 "$BATS_FILE_TMPDIR/work" 100 1
		report --pid "$TARGET" -s comm,cpu,symbol
		assert_json '.events[0].rows[0] | [.comm, .cpu, .symbol] == ["work", 0, "take_time"]'
	done
}

@test "kernel functions are those of kallsyms" {
	armprof record -q -e cpu-clock --call-graph none dd if=/dev/urandom of=/dev/null bs=64k count=600 status=none
	report -s pc --module '[kernel]'
	# Code that the kernel compiles, such as a seccomp filter, need not be listed.
	assert_share 90 '.symbol_address != null'
	jq -r '.events[0].rows[] | select(.symbol_address) | "\(.symbol_address[2:]) \(.symbol) \(.pc[2:])"' <<<"$output" >ours
	# Each pc, sorted in among the symbols, must follow a symbol of its own name and address.
	run awk '$2 == "~" { rows++; if ($4 != start || !index(names, " " $3 " ")) print }
		$2 != "~" { if ($1 "" != start) names = " "; start = $1 ""; names = names $3 " " }
		END { if (!rows) print "no rows" }' \
		<(awk '{ print $3, "~", $2, $1 }' ours | LC_ALL=C sort - /proc/kallsyms)
	assert_output ''
}

# fake_vmlinux BUILD_ID: one function over all the kernel's code, linked far from where that runs.
fake_vmlinux() {
	printf '%s\n' '.globl _text, _stext, all' _text: _stext: all: '.type all, %function' \
		'.size all, 0x4000000' nop | gcc -c -x assembler -o all.o -
	echo 'SECTIONS { . = 0x10000000; .text (NOLOAD) : { *(.text) . += 0x4000000; } }' >layout
	ld -T layout -e all --build-id="0x$1" -o vmlinux all.o
}

@test "a perf.data's kernel is named from -k, moved to where it ran, unless it is another build" {
	perf record -q --no-bpf-event -N -e cpu-clock -o perf.data \
		dd if=/dev/urandom of=/dev/null bs=64k count=300 status=none
	fake_vmlinux "$(perf buildid-list -k)"
	report -i perf.data -k vmlinux
	assert_share 90 ".symbol == \"all\"
		and .symbol_address == \"0x$(awk '$3 == "_text" { print $1; exit }' /proc/kallsyms)\""
	fake_vmlinux 0123456789abcdef
	report -i perf.data -k vmlinux
	refute_row '.symbol == "all"'
	assert_warning missing-symbols 'vmlinux is another build'
}

# No real vmlinux is at hand, so this is one with the running kernel's build ID, linked at another
# address, that has a marked instruction where the hottest function begins.
@test "the kernel is disassembled from -k, wherever it was loaded" {
	armprof record -q -e cpu-clock:k dd if=/dev/zero of=/dev/null bs=1M count=2000 status=none
	read -r name address build_id < <(armprof report --module '[kernel]' --format json |
		jq -r '.events[0].rows[0] | "\(.symbol) \(.symbol_address) \(.build_id)"')
	run -0 --separate-stderr armprof annotate "$name"
	assert_stderr --partial 'with -k VMLINUX'

	text=0x$(awk '$3 == "_text" { print $1; exit }' /proc/kallsyms)
	printf '%s\n' '.globl _text, _stext; _text: _stext:' ".org $((address - text))" \
		".type $name, %function; $name: hlt" '.rept 8192; nop; .endr' ".size $name, . - $name" >kernel.s
	gcc -nostdlib -static -o vmlinux kernel.s -Wl,-e,_text,-Ttext=0x10000000,--build-id="0x$build_id"
	run -0 --separate-stderr armprof annotate -k vmlinux --full "$name"
	assert_line --regexp " ${address#0x}: +hlt$"
	assert_line --regexp '% .*: +nop$'
	assert_output --partial 'the kernel may have patched some'
}

@test "kernel code has its colour" {
	armprof record -q -e cpu-clock dd if=/dev/zero of=/dev/null bs=1M count=1000 status=none
	run -0 --separate-stderr armprof flame
	assert_line --regexp 'class="frame kernel [^>]*><title>vfs_read '
}

@test "a system-wide perf.data: one event, running processes and the kernel's names" {
	"$BATS_FILE_TMPDIR/chain" 100000 3>&- &
	local running=$!
	# shellcheck disable=SC2016 # the inner shell waits until the process has run for 50 ms more
	perf_record -a -g -F 1000 -o perf.data sh -c 'ticks() { cut -d" " -f14 "/proc/$0/stat"; }
		goal=$(($(ticks) + 5))
		dd if=/dev/zero of=/dev/null bs=1M count=2000 status=none
		until [ "$(ticks)" -gt $goal ]; do sleep 0.05; done' "$running" || true
	kill "$running"
	assert_same_counts "$(perf_counts perf.data --pid "$running")" \
		"$(armprof_counts perf.data --pid "$running")"
	assert_equal "$(armprof_counts perf.data --comm dd | sort -k1,1nr -k2 | head -1)" \
		"$(perf_counts perf.data --comms dd | sort -k1,1nr -k2 | head -1)"
	run -0 --separate-stderr armprof report -i perf.data --comm dd --format json
	assert_json '(.events | length) == 1 and (.events[0].name | test(":") | not)'
	assert_json '.events[0].rows[0].module == "[kernel]"'
}

@test "perf reads the kernel samples of an export" {
	armprof record -q -e cpu-clock dd if=/dev/zero of=/dev/null bs=1M count=2000 status=none
	armprof export --format perf -o perf.data
	assert_equal "$(perf_counts perf.data | sort -k1,1nr -k2 | head -1)" \
		"$(armprof_counts armprof.data --module '[kernel]' | sort -k1,1nr -k2 | head -1)"
	assert_regex "$(perf_folded perf.data)" 'read;.*vfs_read'
}

@test "BPF programs that are loaded during a recording, one after the other, have their own names" {
	build_workload bpf names/bpf.c
	armprof record -q -e cpu-clock --call-graph none "$BATS_FILE_TMPDIR/bpf" first second
	report --percentage relative --module '[bpf]' -s symbol
	assert_share 25 '.symbol | test("^bpf_prog_[0-9a-f]{16}_first$")'
	assert_share 25 '.symbol | test("^bpf_prog_[0-9a-f]{16}_second$")'
	report --module '[kernel]' -s symbol
	refute_row '.symbol | test("^bpf_prog_[0-9a-f]{16}")'
}
