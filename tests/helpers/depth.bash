# For the suites that record tests/workloads/depths.c.

# assert_all_match PATTERN AMONG [EXPORT_OPTION...]: as assert_stacks, for however few samples.
assert_all_match() {
	"$ARMPROF" export --format folded "${@:3}" 2>/dev/null | cut -d' ' -f1 | grep -E "$2" >among
	run -1 grep -Ev "$1" among
}

# assert_no_wrong_caller FRAMES [EXPORT_OPTION...]: each deep stack is the true one, or is marked.
assert_no_wrong_caller() {
	local whole="[^[]*;take_turns;(left|right)(;descend){$1};under_\\2"
	assert_all_match "^[^;]*;($whole|\\[truncated\\](;descend)*;under_\\w+)\$" 'under_\w+$' "${@:2}"
}

# weight_share PATTERN AMONG [EXPORT_OPTION...]: as share_of, but by weight.
weight_share() {
	"$ARMPROF" export --format folded --weight period "${@:3}" 2>/dev/null |
		awk -v wanted="$1" -v among="$2" '$1 ~ among { all += $NF; if ($1 ~ wanted) some += $NF }
			END { print all ? 100 * some / all : "no samples" }'
}

# whole_share [EXPORT_OPTION...]: of the deep stacks.
whole_share() {
	weight_share ';take_turns;' 'under_[a-z]+$' "$@"
}
