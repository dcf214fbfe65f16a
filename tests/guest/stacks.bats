load ../helpers/guest

# Whole chains that the workloads' lists leave out: main's own instructions, and the C library as it
# starts and ends a thread.
drop_unlisted() {
	awk '/;main [0-9]+$/ { next } /;(_start|main|worker|coroutine|spin|leaf|\[truncated\])[; ]/'
}

# assert_builds_true PERCENT PROGRAM...: PROGRAM is WORKLOAD.STYLE; see helpers/arm_builds.bash.
assert_builds_true() {
	local program folded options
	for program in "${@:2}"; do
		echo "$program"
		guest_step "$program"
		assert_success
		assert_stderr --partial 'samples of cycles'
		options=()
		[[ $program != *-stripped ]] || options=(--debug-dir twins)
		folded=$(armprof export --format folded --weight samples -i "$program.data" \
			--time "$(time_at_work "$program.data" "${options[@]}")" "${options[@]}")
		drop_unlisted <<<"$folded" |
			"$ROOT/tests/tools/score-stacks" "$WORKLOADS/$(basename "${program%%.*}").c" "$1"
	done
}

@test "frame records: APCS" {
	guest armel
	assert_builds_true 99 records/chain.gcc-armel-apcs
}

@test "frame records: gcc and clang, as ARM and as Thumb" {
	guest armhf
	assert_builds_true 99 records/chain.{gcc,clang}-{arm,thumb}-fp
}

@test "frame records: AArch64, also with signed return addresses" {
	guest arm64
	assert_builds_true 99 records/chain.{gcc,clang}-a64-fp records/chain.gcc-a64-fp-pac
}

@test "armel: as ARM and as Thumb, without tables" {
	guest armel
	assert_builds_true 95 awkward.gcc-{armel,thumb1}
}

@test "armhf: with DWARF" {
	guest armhf
	assert_builds_true 99 chain.gcc-{arm,thumb}-g
	assert_builds_true 95 awkward.gcc-{arm,thumb}-g awkward.clang-arm-g
}

@test "armhf: with exception tables alone" {
	guest armhf
	assert_builds_true 99 chain.gcc-{arm,thumb}-tables
	assert_builds_true 95 awkward.gcc-{arm,thumb}-tables
}

@test "armhf: with no tables" {
	guest armhf
	assert_builds_true 99 chain.gcc-{arm,thumb}
	assert_builds_true 95 awkward.gcc-{arm,thumb}
}

@test "armhf: recorded stripped, and named afterwards" {
	guest armhf
	assert_builds_true 99 chain.gcc-{arm,thumb}-g-stripped
	assert_builds_true 95 awkward.gcc-{arm,thumb}-g-stripped awkward.clang-thumb-g-stripped \
		awkward.gcc-thumb-tables-stripped
}

# Inside exec there is no xz yet, and that time does not go with the rest.
@test "armhf: the distribution's xz reaches its first frame" {
	guest armhf
	guest_step xz
	assert_success
	run --separate-stderr armprof export --format folded --weight samples -i xz.data
	assert_success
	assert_output --partial ';lzma_code;'
	assert_between "$(awk '/execve/ { next } { all += $NF } !/\[truncated\]/ { whole += $NF }
		END { print (all < 200 ? 0 : 100 * whole / all) }' <<<"$output")" 95 100
}

@test "arm64: gcc and clang, with and without frame pointers" {
	guest arm64
	assert_builds_true 99 {chain,awkward}.{gcc,clang}-a64-{fp,nofp}
}

@test "arm64: 32-bit programs are unwound as 32-bit" {
	guest arm64
	assert_builds_true 99 chain.gcc-arm-static
	assert_builds_true 95 awkward.gcc-thumb-static
}

# getcontext and setcontext keep their return address off the stack, so some chains are cut.
@test "alloca, realignment, nested signals, threads and coroutines" {
	guest armel
	assert_builds_true 90 frames.gcc-armel-apcs
	guest armhf
	assert_builds_true 90 frames.{gcc-thumb-g-stripped,clang-arm-fp}
	guest arm64
	assert_builds_true 90 frames.gcc-a64-pac
}

# assert_kernel_joins_user BOOT PROGRAM ENTRY: page faults in take_faults() enter the kernel at ENTRY.
assert_kernel_joins_user() {
	guest "$1"
	run --separate-stderr armprof export --format folded -i "$2.data" --focus '^take_faults$'
	assert_success
	assert_line --regexp ";main;take_faults;$3;.*;do_page_fault[; ]"
	refute_line --regexp 'take_faults.*take_faults|take_faults;.*;main'
}

@test "kernel frames join user frames without a gap or a double" {
	assert_kernel_joins_user armhf time_and_faults.gcc-thumb __dabt_usr
	assert_kernel_joins_user arm64 time_and_faults.gcc-a64 el0t_64_sync
	assert_kernel_joins_user arm64 time_and_faults.gcc-thumb-static el0t_32_sync
}
