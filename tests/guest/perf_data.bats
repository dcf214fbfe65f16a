#!/usr/bin/env bats
# perf.data between ARM guests and the host, in both directions.

load ../helpers/guest
load ../helpers/perf

perf_files_are_read() {
	guest "$1"
	local symfs=(--symfs "$ROOT/build/guest/$1") file
	for file in dwarf.data pipe.out; do
		assert_same_counts "$(perf_counts "$file" -f "${symfs[@]}")" \
			"$(armprof_counts "$file" "${SYSROOTS[@]}")"
	done
	assert_true_stacks dwarf.data chain.c 100 "${SYSROOTS[@]}" --symbol outer,heavy,light,leaf
	guest_step native
	assert_success
	assert_json --arg arch "$2" '.arch == $arch'
	assert_same_counts "$(perf_counts dwarf.data -f "${symfs[@]}")" \
		"$(jq -r '.events[].rows[] | "\(.samples) \(.symbol)"' <<<"$output" | sum_counts)"
}

exports_are_read() {
	guest "$1"
	local expected export=$BATS_TEST_TMPDIR/perf.data
	expected=$(armprof_counts chain.data)
	guest_step perf-report
	assert_success
	assert_same_counts "$(awk '{ print $1, $3 }' <<<"$output" | sum_counts)" "$expected"
	# Debian's ARM kernels list no _text, so perf needs another anchor for their names.
	assert_equal "$(awk '$2 == "[k]" && $3 ~ /^0x(c|ffff)/' <<<"$output")" ""
	assert_output --regexp '\[k\] [a-z_]'
	armprof export --format perf -i chain.data "${SYSROOTS[@]}" -o "$export"
	assert_same_counts "$(perf_counts "$export")" "$expected"
	assert_perf_sees_true_stacks "$export"
}

@test "armhf: perf's files give perf's counts, and true stacks from stack copies" {
	perf_files_are_read armhf arm
}

@test "arm64: perf's files give perf's counts, and true stacks from stack copies" {
	perf_files_are_read arm64 aarch64
}

@test "arm64: perf's stack copies of a 32-bit process give true stacks" {
	guest arm64
	assert_true_stacks compat.data chain.c 100 "${SYSROOTS[@]}" --symbol outer,heavy,light,leaf
}

@test "armhf: perf reads the export, in the guest and on the host" {
	exports_are_read armhf
}

@test "arm64: perf reads the export, in the guest and on the host" {
	exports_are_read arm64
}
