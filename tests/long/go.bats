#!/usr/bin/env bats
# Debian's Go and the newest, on each architecture and with each linker, against Go's own tools.

load ../helpers/common
load ../helpers/go
load ../helpers/stacks

# with_each_go FUNCTION
with_each_go() {
	for GO in go "$(newest_go)"; do
		echo "with $GO"
		"$1"
	done
}

check_architectures() {
	local target
	for target in amd64: arm:qemu-arm arm64:qemu-aarch64; do
		CGO_ENABLED=0 GOARCH=${target%:*} build_go frames frames
		assert_go_lines frames 1
		# shellcheck disable=SC2086 # no word for the host
		assert_go_inlining frames ${target#*:}
	done
}

check_position_independent() {
	local arch
	for arch in amd64 arm64; do
		CGO_ENABLED=0 GOARCH=$arch build_go frames frames -buildmode=pie
		assert_go_names frames
	done
}

check_cgo() {
	local mode
	for mode in exe pie; do
		CC=gcc CGO_ENABLED=1 build_go cgo cgo -buildmode=$mode
		assert_go_names cgo
		GODEBUG=asyncpreemptoff=1 record ./cgo-stripped
		assert_stacks ';runtime.goexit;runtime.main;main.main;main.caller;main._Cfunc_spin;runtime.cgocall;.*runtime.asmcgocall;' \
			'runtime.asmcgocall;'
	done
}

# go tool addr2line cannot read every linker's files, so the symbol table is the judge here.
assert_go_names() {
	llvm-nm "$1" | awk '$2 ~ /[tT]/ && $3 ~ /^(main|runtime)\.[a-z][A-Za-z]*$/ && $3 !~ /\.e?text$/' >symbols
	(($(wc -l <symbols) > 300)) || fail "too few symbols"
	cut -d ' ' -f 1 symbols | "$(tool look-up)" "$1-stripped" |
		awk '/^0x/ { if (NR > 1) print name; n = 0; next } ++n % 2 { name = $0 } END { print name }' >ours
	cut -d ' ' -f 3 symbols | diff - ours >differences || fail "$(head differences)"
}

@test "names, lines and inlined frames, stripped, on x86-64, ARM and AArch64" {
	require_x86_64
	with_each_go check_architectures
}

@test "position-independent programs" {
	with_each_go check_position_independent
}

@test "cgo, from C back to main" {
	require_x86_64
	with_each_go check_cgo
}
