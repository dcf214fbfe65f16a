# shellcheck shell=bash
# For the suites that check Go programs against Go's own tools.

newest_go() {
	echo "$("$ROOT/scripts/conda-forge" go-nocgo)/bin/go"
}

# build_go OUT WORKLOAD [FLAG...]: with $GO or Debian's, and also stripped as OUT-stripped.
build_go() {
	local source=$WORKLOADS/go/$2/main.go
	local -A binutils=([amd64]="" [arm]=arm-linux-gnueabihf- [arm64]=aarch64-linux-gnu-)
	"${GO:-go}" build -o "$1" "${@:3}" "$source"
	"${binutils[${GOARCH:-amd64}]}strip" -o "$1-stripped" "$1"
}

# assert_go_lines PROGRAM STRIDE: the stripped twin has the function and line of `go tool addr2line`
# at one in STRIDE instructions.
assert_go_lines() {
	"${GO:-go}" tool objdump -s '^(main|runtime|fmt|strconv)\.' "$1" |
		awk -v stride="$2" '$2 ~ /^0x/ && $1 ~ /\.(go|s):[0-9]/ && ++n % stride == 0 { print $2 }' >addresses
	"${GO:-go}" tool addr2line "$1" <addresses | paste - - >theirs
	# That tool gives the outermost function with the innermost line.
	"$(tool look-up)" "$1-stripped" <addresses |
		awk '/^0x/ { if (NR > 1) print name "\t" line; n = 0; next }
			++n % 2 { name = $0 } n == 2 { line = $0 } END { print name "\t" line }' >ours
	(($(wc -l <theirs) > 1000)) || fail "too few addresses"
	diff theirs ours >differences || fail "$(head differences)"
}

# assert_go_inlining PROGRAM [RUNNER]: the stripped twin has the frames of runtime.Callers.
assert_go_inlining() {
	"${@:2}" "./$1" inlined >theirs
	assert_equal "$(grep -c '^main\.' theirs)" 6
	grep '^0x' theirs | "$(tool look-up)" "$1-stripped" >ours
	assert_equal "$(<ours)" "$(<theirs)"
}
