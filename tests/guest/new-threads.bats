# Where 32-bit ARM leads an unwinder to invent a caller.
load ../helpers/guest

setup() {
	guest armhf
	run --separate-stderr armprof export --format folded
	assert_success
}

@test "a thread that is just leaving clone() does not get its parent's caller" {
	assert_line --regexp '^threads;_*clone[; ]'
	refute_line --regexp '^threads;\[truncated\];__clone_internal;'
}

@test "what the kernel's own unwinder takes from outside its code is [unknown]" {
	assert_line --regexp ';pthread_create;.*;kernel_clone'
	refute_line --regexp ';\[kernel\]\+0x[0-9a-f]+\?;'
}
