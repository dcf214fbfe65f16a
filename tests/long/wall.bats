# record --wall on ARM kernels. Time there is instructions, so even 10 ms waits must all be read.
load ../helpers/guest
load ../helpers/waits

judge() {
	guest "$1"
	guest_step "$2"
	assert_success
	assert_known_waits "$2.data" "$2.out"
}

judge_as_root() {
	judge "$1" root
	assert_times root.data root.out compute
	assert_wakers_are_named root.data root.out
	wall_report root.data -s module --state blocked --focus read_pipe
	assert_json '.events[0].rows[0].module == "[kernel]"'
}

@test "armhf: as root" { judge_as_root armhf-icount; }
@test "armhf: as a user" { judge armhf-icount waits; }
@test "armhf: as a user, unoptimized" { judge armhf-icount framed; }
@test "arm64: as root" { judge_as_root arm64-icount; }
@test "arm64: as a user" { judge arm64-icount waits; }
@test "arm64: as a user, unoptimized" { judge arm64-icount framed; }
@test "arm64: as a user, a 32-bit program" { judge arm64-icount narrow; }

@test "where Yama hides the stacks, states and the kernel's wait channel remain" {
	guest arm64-icount
	wall_report yama.data -s comm,state,wait
	assert_warning unseen-waits 'ptrace_scope is 1'
	assert_json 'any(.events[0].rows[]; .comm == "idlers" and .state == "blocked" and (.wait | test("poll")))'
}
