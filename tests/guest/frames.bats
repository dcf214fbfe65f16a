#!/usr/bin/env bats
# Unusual frames and stacks beyond the copy, on ARM kernels.

load ../helpers/guest
load ../helpers/stacks

unusual_frames_are_true() {
	guest "$1"
	guest_step frames
	assert_success
	assert_true_stacks frames.data frames.c 95 "${SYSROOTS[@]}"
}

# spin_has RECORDING PATTERN
spin_has() {
	guest_step "$1"
	assert_success
	RECORDING=$1.data assert_stacks "$2" 'spin$'
}

copy_is_continued_or_marked() {
	guest "$1"
	spin_has plain-deep '^plain;\[truncated\](;descend){7,33};spin$|;main(;descend){60};spin$'
	spin_has framed-deep '^framed;[^[]*main(;descend){60};spin$'
	spin_has framed-sparse '^framed;[^[]*main;untouched;spin$'
	spin_has plain-signal '^plain;(\[truncated\]|.*main);interrupted;[^;]+;handler;spin$'
}

@test "armhf: alloca, realignment, nested signals, a thread and a coroutine" {
	unusual_frames_are_true armhf
}

@test "arm64: alloca, realignment, nested signals, a thread and a coroutine" {
	unusual_frames_are_true arm64
}

@test "armhf: past the copy, APCS records continue a stack and all else is marked" {
	copy_is_continued_or_marked armhf
}

@test "arm64: past the copy, frame records continue a stack and all else is marked" {
	copy_is_continued_or_marked arm64
}
