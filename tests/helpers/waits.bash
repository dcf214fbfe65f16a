# Judges a --wall recording of tests/workloads/waits.c by what that printed. Each function takes the
# recording and that output. Options for reading go in the array SYSROOTS.
# shellcheck disable=SC2016 # the filters are jq's

wall_report() {
	report -i "$1" --event wall-clock "${SYSROOTS[@]}" "${@:2}"
}

# A life is no shorter than it was timed from inside, and no longer than from outside.
assert_lives_add_up() {
	wall_report "$1" -s tid
	assert_json --slurpfile truth "$2" '($truth[] | select(.thread)) as $helper |
		.duration_ns as $whole | .events[0].rows |
		(map(select(.tid == $helper.tid).self) | add |
			. >= $helper.ns and . <= ($truth[] | select(.joined).ns)) and
		(map(select(.tid == .pid).self) | add | . <= $whole and
			. >= ($truth | map(select(.function).ns) | add))'
}

# assert_times DATA TRUTH FUNCTION...: each has its elapsed time within 5%.
assert_times() {
	local name
	wall_report "$1" -s symbol --children
	for name in "${@:3}"; do
		assert_json --slurpfile truth "$2" --arg name "$name" \
			'(.events[0].rows[] | select(.symbol == $name).inclusive) /
			($truth[] | select(.function == $name).ns) | . > 0.95 and . < 1.05'
	done
}

# No blocked stack has the workload's functions in another order, and nearly all the time is whole.
assert_true_waits() {
	local known='main|nap[a-z_]*|take_lock|read_pipe|sync_file|compute|help|hold_lock|write_late'
	run -0 --separate-stderr armprof export --format folded --no-inline --state blocked -i "$1" \
		--event wall-clock "${SYSROOTS[@]}"
	output=$(jq -Rn --arg known "^($known)$" '[inputs | capture("(?<stack>.*) (?<ns>[0-9]+)$") |
		{ns: .ns | tonumber, is_whole: (.stack | test("\\[truncated\\]") | not),
		 path: .stack | split(";") | map(sub("\\..*"; "") | select(test($known))) | join(" ")}]' <<<"$output")
	assert_json '["main", "main nap_once nap", "main nap_often nap", "main take_lock", "main read_pipe",
		"main sync_file", "main compute", "main nap_once", "main nap_often", "help", "help hold_lock",
		"help hold_lock nap", "help write_late", "help write_late nap"] as $true |
		all(.path as $path | any($true[]; endswith($path)))'
	assert_json '(map(select(.is_whole and .path != "").ns) | add) >= 0.95 * (map(.ns) | add)'
}

assert_waits_are_named() {
	local holder
	holder=$(jq 'select(.thread).tid' "$2")
	wall_report "$1" -s wait --state blocked --focus take_lock
	assert_json --arg holder "$holder" \
		'.events[0].rows[0].wait | test("^futex 0x[0-9a-f]+, held by helper \\(\($holder)\\)$")'
	wall_report "$1" -s wait --state blocked --focus read_pipe
	assert_json '.events[0].rows[0].wait | test("^read pipe \\(fd [0-9]+\\)$")'
	wall_report "$1" -s wait --state blocked --focus nap_once
	assert_json '.events[0].rows[0].wait == "clock_nanosleep"'
}

assert_wakers_are_named() {
	wall_report "$1" -s waker --state blocked --focus 'read_pipe|take_lock'
	assert_json --argjson tid "$(jq 'select(.thread).tid' "$2")" \
		'.events[0].rows[0] | .waker == "helper (\($tid))"'
	# A timer wakes it, in an interrupt of whatever thread was running.
	wall_report "$1" -s waker --state blocked --focus nap_once
	assert_json '.events[0].rows[0].waker == null'
}

assert_known_waits() {
	assert_lives_add_up "$@"
	assert_times "$@" nap_once nap_often take_lock read_pipe
	assert_true_waits "$@"
	assert_waits_are_named "$@"
}
