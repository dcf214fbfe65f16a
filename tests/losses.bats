#!/usr/bin/env bats
# What is blamed for lost samples.

load helpers/common

@test "no loss is blamed on a ring that holds the whole run" {
	build_workload chain chain.c
	record -F 50000 -m 64M --call-graph none "$BATS_FILE_TMPDIR/chain" 300
	report
	assert_json '.events[0].samples > 5000 and all(.warnings[]; .message | test("larger ring") | not)'
}
