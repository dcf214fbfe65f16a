load ../helpers/guest

# step-stacks fails on one wrong chain without a mark, or below the share that guest.sh asks for.
assert_steps_true() {
	local program
	guest arm64
	for program; do
		echo "$program"
		guest_step "$program"
		assert_success
		assert_line --regexp '^[0-9]{3,} steps: .* 0 invented, 0 wrong$'
		# chain.c has only a few dozen instructions of its own.
		[[ $program == chain.*-static ]] || assert_line --regexp '^[0-9]{4,} steps'
	done
}

@test "every frame-pointer layout of 32-bit ARM, at every instruction" {
	assert_steps_true chain.gcc-armel-apcs-static chain.{gcc,clang}-{arm,thumb}-fp-static
}

@test "every frame-pointer layout of AArch64, at every instruction" {
	assert_steps_true chain.{gcc,clang}-a64-fp-static chain.gcc-a64-fp-pac-static
}

@test "ARM without tables, C library included" {
	assert_steps_true {awkward,errands}.gcc-arm-static
}

@test "stripped Thumb, C library included" {
	assert_steps_true {awkward,errands}.gcc-thumb-static-stripped
}

@test "AArch64, through the PLT, lazy binding and the vDSO" {
	assert_steps_true {chain,awkward}.gcc-a64 errands.clang-a64-g-pac
}
