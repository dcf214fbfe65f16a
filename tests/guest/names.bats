#!/usr/bin/env bats
# Names of code that ran on a board, read on the host.

load ../helpers/guest
load ../helpers/names

@test "the board's kernel and its modules are named, modules by offset" {
	local boot module name offset start listed
	for boot in armhf arm64; do
		guest $boot
		# How the time divides between kernel and modules is up to the host, which serves the files.
		report_module '[kernel]' -i modules.data
		assert_share 95 '.symbol | startswith("[") | not'
		report -i modules.data
		assert_json 'any(.events[0].rows[]; .module | test("^\\[(9p|virtio)"))'
		while read -r module name offset; do
			start=$(awk -v name="${module:1:-1}" '$1 == name { print $6 }' modules)
			listed=$(printf '%x' $((start + offset)))
			assert grep -qxE "$listed . $name"$'\t'"\\$module" module-symbols
		done < <(jq -r '.events[0].rows[] | select(.module | test("^\\[(9p|virtio)"))
			| select(.symbol_address) | "\(.module) \(.symbol) \(.symbol_address)"' <<<"$output" |
			grep . || echo "[none] none 0")
	done
}

@test "hidden kallsyms is explained, and gives no names" {
	for boot in armhf arm64; do
		guest $boot
		report -i hidden.data
		assert_warning missing-symbols 'kptr_restrict is 2.*sysctl'
		assert_share 40 '.module == "[kernel]"'
		refute_row '.module == "[kernel]" and .symbol_address != null'
	done
}

# Shares are exact only in the armel guest: the others' clocks run on while the emulator translates.
@test "a stripped program without build ID gets names and lines from its twin on the host" {
	local start hot
	hot=".symbol == \"hot\" and .outer_line == $(line_of names/hot.c 'the calling line')"
	for boot in armel armhf arm64; do
		guest $boot
		start=$(printf '%#x' $(($(address_of unstripped/app hot) & ~1)))
		report_module app -i stripped.data
		assert_json ".events[0].rows[0].symbol == \"app+$start\""
		report_module app -i stripped.data -s pc --debug-dir unstripped
		assert_json ".events[0].rows[0] | $hot"
	done
	guest armel
	report -i stripped.data -s pc --debug-dir unstripped
	assert_share 95 "$hot"
}

@test "JIT code is named" {
	for boot in armel armhf arm64; do
		guest $boot
		report_module '[jit]' -i jit.data
		assert_json '.events[0].rows | map(.symbol) | sort == ["first", "second"]'
	done
	guest armel
	report -i jit.data
	assert_share 45 '.symbol == "first"'
	assert_share 45 '.symbol == "second"'
}

@test "JIT code without frame pointers has true stacks and its instructions" {
	for boot in armel armhf arm64; do
		guest $boot
		run --separate-stderr armprof export -i dumper.data --format folded --symbol first,second,helper
		assert_line --regexp ';main;run;(first|second);helper [0-9]+$'
		run grep -Ev '^dumper;_start;.*;main;run;(first|second)(;helper)? [0-9]+$' <<<"$output"
		assert_output ''
		run --separate-stderr armprof annotate -i dumper.data --full second
		assert_output --regexp '[[:space:]](blx|blr)[[:space:]]'
	done
}
