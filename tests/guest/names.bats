#!/usr/bin/env bats
# Names of code that ran on a board, read on the host.

load ../helpers/guest
load ../helpers/names

@test "the board's kernel and its modules are named, modules by offset" {
	local boot module name offset start listed
	for boot in armhf arm64; do
		guest $boot
		report -i modules.data
		assert_share 50 '.module == "[kernel]" and (.symbol | startswith("[") | not)'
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

@test "a stripped program without build ID gets names and lines from its twin on the host" {
	for boot in armhf arm64; do
		guest $boot
		report -i stripped.data
		assert_share 90 ".symbol == \"app+$(printf '%#x' $(($(address_of unstripped/app hot) & ~1)))\""
		report -i stripped.data -s pc --debug-dir unstripped
		assert_share 90 ".symbol == \"hot\" and .outer_line == $(line_of names/hot.c 'the calling line')"
	done
}

@test "JIT code is named" {
	for boot in armhf arm64; do
		guest $boot
		report -i jit.data
		assert_share 35 '.symbol == "first"'
		assert_share 35 '.symbol == "second"'
	done
}
