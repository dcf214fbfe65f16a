# Recordings that released versions made must read as they did then. Never replace one: for a new
# format version, add a folder beside the others.
# sanitized: it parses files that it did not write
load helpers/common

# Later releases may add fields, so the report must hold the expected JSON, not equal it.
# shellcheck disable=SC2016 # jq's variables
HOLDS='def holds($want):
	if ($want | type) == "object" then . as $got | all($want | keys[]; . as $key |
		($got | has($key)) and ($got[$key] | holds($want[$key])))
	elif ($want | type) == "array" then . as $got | length == ($want | length) and
		all(range(length); . as $index | $got[$index] | holds($want[$index]))
	else . == $want end;
	.warnings |= map({code}) | holds($expected[0])'

assert_reads_as_kept() {
	local recording binaries count=0
	for recording in "$ROOT"/tests/recordings/*/"$1"*.data; do
		cd "${recording%/*}" || return
		binaries=()
		[[ ! -d sysroot ]] || binaries=(--sysroot sysroot)
		run --separate-stderr armprof report -i "${recording##*/}" -s pc,comm --children \
			--format json "${binaries[@]}"
		assert_success
		assert_json --slurpfile expected "${recording%.data}.json" "$HOLDS"
		run --separate-stderr armprof export -i "${recording##*/}" --format folded \
			"${binaries[@]}"
		assert_output "$(<"${recording%.data}.folded")"
		count=$((count + 1))
	done
	assert [ "$count" -ge 1 ]
}

@test "x86-64 recordings read as they always did" {
	assert_reads_as_kept x86_64
}

@test "armhf recordings read as they always did" {
	assert_reads_as_kept armhf
}

@test "arm64 recordings read as they always did" {
	assert_reads_as_kept arm64
}
