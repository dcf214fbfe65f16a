#!/usr/bin/env bats
# Debian's own programs before two judges: the call before each return address, and single-stepping.

load ../helpers/guest
load ../helpers/corpus
load ../helpers/stacks

# shellcheck source=tests/workloads/corpus/programs.sh
source "$WORKLOADS/corpus/programs.sh"

# judge_edges NAME: no edge is false, and 99% of the stacks are whole, or 95% of LuaJIT's.
judge_edges() {
	local least=99
	[[ $1 != luajit ]] || least=95
	run "$(tool check-edges)" "$1.data" "${ROOTS[@]}"
	echo "# $ARCH $1: ${lines[-1]}" >&3
	if ((status)) || ! awk -v least=$least '{ exit !($1 + 0 >= least && $4 >= 300) }' <<<"${lines[-1]}"; then
		FAILURES+="$1:"$'\n'"$output"$'\n'
	fi
}

judge_guest() {
	guest "$1"
	ROOTS=("${SYSROOTS[1]}" "${SYSROOTS[3]}") FAILURES=
	for_each_program judge_edges
	[[ ! $FAILURES ]] || fail "$FAILURES"
}

# Beside perf's own unwinding of the same file.
judge_perf_data() {
	guest "$1"
	guest_step perf-script
	awk -v RS= '{ all++; whole += /__libc_start_main/ }
		END { printf "# '"$1"' lua by perf: %.1f%% of %d stacks reach the start\n", 100 * whole / all, all }' <<<"$output" >&3
	run "$(tool check-edges)" lua.perf "${SYSROOTS[3]}"
	echo "# $1 the same file by armprof: ${lines[-1]}" >&3
	assert_success
	assert_between "${lines[-1]%%%*}" 90 100 # perf copies only 8 KiB
}

assert_true_steps() {
	echo "# $1: ${lines[-1]}" >&3
	assert_success
	assert_line --regexp '^[0-9]{4,} steps: .* 0 invented, 0 wrong$'
}

sample_here() {
	record -o "$1.data" "${@:2}" &>/dev/null
	judge_edges "$1"
}

step_here() {
	run "$(tool step-stacks)" --min 98 "${@:2}"
	assert_true_steps "x86_64 $1"
}

@test "x86-64" {
	require_x86_64
	build_corpus x86_64-linux-gnu "" 20
	PATH=${ARMPROF%/*}:/usr/bin # Debian's programs, whatever else is installed
	# shellcheck disable=SC2034 # `record` and programs.sh use them
	ARCH=x86_64 CPU_SECONDS=4 RECORD_WITH=(-e cpu-clock -m 16M) ROOTS=() FAILURES=
	for_each_program sample_here
	[[ ! $FAILURES ]] || fail "$FAILURES"
	for_each_short_run step_here
}

@test "armel: sampled" {
	judge_guest armel
	judge_perf_data armel
}

@test "armhf: sampled" {
	judge_guest armhf-icount
	judge_perf_data armhf-icount
}

@test "arm64: sampled" {
	judge_guest arm64-icount
	judge_perf_data arm64-icount
}

@test "armhf: an assembly function of a stripped library is one row" {
	guest armhf-icount
	report -i rsa2048.data -s symbol --module libcrypto.so.3 --percentage relative "${SYSROOTS[@]}"
	assert_json '.events[0].rows[0] | (.symbol | endswith("?") | not) and .percent > 50'
}

@test "armhf: a kernel chain that is not marked has reached the entry code" {
	guest armhf-icount
	local entry='(__entry_text_start|ret_\w+|vector_swi|local_restart|\w+_usr\w*|\w*work_pending|cpu_startup_entry)'
	assert_stacks ";$entry(;|$)" '^[^;]*;[^[].*(sys_|do_page_fault|do_idle)' -i system.data
	assert_between "$(share_of '^[^;]*;\[truncated\]' . -i system.data)" 0.1 50
	guest_step perf-system
	run grep -P '^(?!.*\[unknown\]).*(sys_|do_page_fault|do_idle)' <<<"$output"
	assert_between "${#lines[@]}" 10 100000
	run grep -vE ";${entry}[; ]" <<<"$output"
	refute_output
}

@test "arm64: a frame that is sized by SVE's vector length" {
	guest arm64-icount
	assert_stacks ';main;scalable;spin$' 'spin$' -i sve.data "${SYSROOTS[@]}"
}

@test "arm64: single-stepped, with the 32-bit ABIs" {
	guest arm64
	for name in {lua,luajit,throws,go,go-newest}-{arm64,armhf,armel}; do
		guest_step "step-$name"
		assert_true_steps "$name"
	done
}
