# Sampled stacks of every kind of ARM build, against the figures in docs/arm.md.
load ../helpers/guest
load ../helpers/arm_builds

@test "frame records: APCS" {
	guest armel-icount
	assert_builds_true 100 records/chain.gcc-armel-apcs
}

@test "frame records: gcc and clang, as ARM and as Thumb" {
	guest armhf-icount
	assert_builds_true 100 records/chain.{gcc,clang}-{arm,thumb}-fp
}

@test "frame records: AArch64, also with signed return addresses" {
	guest arm64-icount
	assert_builds_true 100 records/chain.{gcc,clang}-a64-fp records/chain.gcc-a64-fp-pac
}

@test "armel: as ARM and as Thumb, without tables" {
	guest armel-icount
	assert_builds_true 99.9 awkward.gcc-{armel,thumb1}
}

@test "armhf: with DWARF" {
	guest armhf-icount
	assert_builds_true 100 chain.gcc-{arm,thumb}-g
	assert_builds_true 99.9 awkward.gcc-{arm,thumb}-g awkward.clang-arm-g
}

@test "armhf: with exception tables alone" {
	guest armhf-icount
	assert_builds_true 100 chain.gcc-{arm,thumb}-tables
	assert_builds_true 99.9 awkward.gcc-{arm,thumb}-tables
}

@test "armhf: with no tables" {
	guest armhf-icount
	assert_builds_true 100 chain.gcc-{arm,thumb}
	assert_builds_true 99.9 awkward.gcc-{arm,thumb}
}

@test "armhf: recorded stripped, and named afterwards" {
	guest armhf-icount
	assert_builds_true 100 chain.gcc-{arm,thumb}-g-stripped
	assert_builds_true 99.9 awkward.gcc-{arm,thumb}-g-stripped awkward.clang-thumb-g-stripped \
		awkward.gcc-thumb-tables-stripped
}

@test "armhf: the distribution's xz reaches its first frame" {
	guest armhf-icount
	guest_step xz
	assert_success
	run --separate-stderr armprof export --format folded --weight samples -i xz.data
	assert_success
	assert_output --partial ';lzma_code;'
	assert_between "$(awk '{ all += $NF } !/\[truncated\]/ { whole += $NF }
		END { print (all < 200 ? 0 : 100 * whole / all) }' <<<"$output")" 98.8 100
}

@test "arm64: gcc and clang, with and without frame pointers" {
	guest arm64-icount
	assert_builds_true 99.9 {chain,awkward}.{gcc,clang}-a64-{fp,nofp}
}

@test "arm64: 32-bit programs are unwound as 32-bit" {
	guest arm64-icount
	assert_builds_true 100 chain.gcc-arm-static
	assert_builds_true 99.9 awkward.gcc-thumb-static
}

# getcontext and setcontext keep their return address off the stack, so some chains are cut.
@test "alloca, realignment, nested signals, threads and coroutines" {
	guest armel-icount
	assert_builds_true 99 frames.gcc-armel-apcs
	guest armhf-icount
	assert_builds_true 99 frames.{gcc-thumb-g-stripped,clang-arm-fp}
	guest arm64-icount
	assert_builds_true 99 frames.gcc-a64-pac
}
