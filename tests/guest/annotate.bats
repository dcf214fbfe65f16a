load ../helpers/guest
load ../helpers/views

# annotate_chain BOOT INSTRUCTION_SET
annotate_chain() {
	guest "$1"
	guest_step chain
	assert_success
	run -0 --separate-stderr armprof annotate -i chain.data "${SYSROOTS[@]}"
	assert_line --partial "$2 instructions"
	assert_hot_loop_of_chain
	assert_instructions_of "$TRIPLET-objdump" chain leaf

	local addresses
	addresses=$(mnemonics <<<"$output" | cut -d' ' -f1)
	run -0 --separate-stderr armprof annotate -i chain.data "${SYSROOTS[@]}" --objdump llvm-objdump
	assert_hot_loop_of_chain
	assert_equal "$(mnemonics <<<"$output" | cut -d' ' -f1)" "$addresses"
	assert_line --regexp ': +(mul|mla|madd) '
}

# annotate_stripped PROGRAM INSTRUCTION_SET: the unstripped twin has the truth.
annotate_stripped() {
	guest armhf
	guest_step "stripped-$1"
	assert_success
	run -0 --separate-stderr armprof annotate -i "stripped-$1.data" "${SYSROOTS[@]}" --full
	assert_line --index 0 --partial "stripped-$1+0x"
	assert_line --partial "$2 instructions"
	assert_line --regexp '\.word +0x0019660d'
	assert_instructions_of "$TRIPLET-objdump" "$1" leaf
}

@test "armhf: the hot loop is on the right lines, in Thumb" {
	annotate_chain armhf Thumb
}

@test "arm64: the hot loop is on the right lines" {
	annotate_chain arm64 AArch64
}

@test "armhf: stripped Thumb code is shown as Thumb, and its literals as data" {
	annotate_stripped thumb Thumb
}

@test "armhf: stripped ARM code is shown as ARM, and its literals as data" {
	annotate_stripped arm ARM
}
