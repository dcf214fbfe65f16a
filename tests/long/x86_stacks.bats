#!/usr/bin/env bats
# Sampled call chains from each compiler, with and without frame pointers.

load ../helpers/common
load ../helpers/stacks

FP=-fno-omit-frame-pointer

@test "auto: chain.c from gcc and clang, with and without frame pointers" {
	true_with chain.c 300 auto gcc
	true_with chain.c 300 auto gcc $FP
	true_with chain.c 300 auto clang
	true_with chain.c 300 auto clang $FP
}

@test "auto: awkward.c from gcc and clang, with and without frame pointers" {
	true_with awkward.c 150 auto gcc
	true_with awkward.c 150 auto gcc $FP
	true_with awkward.c 150 auto clang
	true_with awkward.c 150 auto clang $FP
}
