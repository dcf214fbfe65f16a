#!/usr/bin/env bats
# Where ARM kernels' own frame-pointer chains are used: past the copy, and in perf record -g.

load ../helpers/guest
load ../helpers/stacks

# stacks_of STEP PATTERN AMONG
stacks_of() {
	guest_step "$1"
	assert_success
	assert_stacks "$2" "$3" -i "$1.data" "${SYSROOTS[@]}"
}

copy_is_continued_or_marked() {
	guest "$1"
	stacks_of plain-deep '^plain;\[truncated\](;descend){7,33};spin$' 'spin$'
	stacks_of framed-deep '^framed;[^[]*main(;descend){60};spin$' 'spin$'
	stacks_of framed-sparse '^framed;[^[]*main;untouched;spin$' 'spin$'
	stacks_of plain-signal '^plain;\[truncated\];(_start;__libc_start_main;\[unknown\];)?interrupted;[^;]+;handler;spin$' 'spin$'
}

@test "armhf: past the copy, APCS records continue a stack and all else is marked" {
	copy_is_continued_or_marked armhf
}

@test "arm64: past the copy, frame records continue a stack and all else is marked" {
	copy_is_continued_or_marked arm64
}

@test "arm64: perf's chain gets a leaf's caller from the link register" {
	guest arm64
	stacks_of chain '^chain;[^[]*main;outer;(heavy|light);leaf$' 'leaf$'
}

@test "armhf: perf's chain is used for APCS code, and not for gcc's usual layout" {
	guest armhf
	stacks_of chain '^chain;([^[]*main;outer;(heavy|light)|\[truncated\].*main;outer;\[unknown\]);leaf$' 'leaf$'
	stacks_of other '^other;\[truncated\];leaf$' 'leaf$'
}
