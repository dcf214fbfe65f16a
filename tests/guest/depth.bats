#!/usr/bin/env bats
# Reads past the copy on one slow CPU, under an older scheduler than the host's.

load ../helpers/guest
load ../helpers/depth

# whole_between STEP LEAST MOST
whole_between() {
	guest armel
	guest_step "$1"
	assert_success
	assert_no_wrong_caller 40 -i "$1.data" "${SYSROOTS[@]}"
	assert_between "$(whole_share -i "$1.data" "${SYSROOTS[@]}")" "$2" "$3"
}

@test "armel: root's deep stacks are whole after the first" {
	whole_between root 90 100
}

@test "armel: so are an ordinary user's, in two threads" {
	whole_between user 90 100
}

@test "armel: a real-time target is never read, and its stacks are marked" {
	whole_between real-time 0 0
	report -i real-time.data
	assert_warning truncated-stacks 'no read gave it'
}
