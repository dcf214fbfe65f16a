load ../helpers/guest
load ../helpers/arm_builds

@test "armel: APCS records, ARM without tables, and stripped Thumb" {
	guest armel
	assert_builds_true 100 records/chain.gcc-armel-apcs
	assert_builds_true 99.9 awkward.gcc-armel awkward.gcc-thumb-static-stripped
}

@test "armhf: Thumb's frame records, and exception tables" {
	guest armhf
	assert_builds_true 100 records/chain.gcc-thumb-fp chain.gcc-thumb-tables
}

@test "arm64: signed return addresses, no frame pointers, and a 32-bit program" {
	guest arm64
	assert_builds_true 100 records/chain.gcc-a64-fp-pac chain.gcc-arm-static
	assert_builds_true 99.9 awkward.gcc-a64-nofp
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
