# For the suites on Python's frames, with the scripts in workloads/python.

# score_python [EXPORT_OPTION...]: sets $output to the verdict on a recording of tree.py.
score_python() {
	output=$("$ARMPROF" export --format folded --weight samples "$@" 2>/dev/null |
		"$ROOT/tests/tools/score-python")
	echo "$output"
}

# assert_true_python [EXPORT_OPTION...]: the figures that need a machine with time to spare.
assert_true_python() {
	score_python "$@"
	assert_json '.true >= 100 and .impossible * 1000 < .true'
	# Where reads are thinned, a sample that was read stands for more time than one that was not.
	score_python "$@" --weight period
	assert_json '.true >= 0.95 * (.true + .unread + .impossible)'
}

# assert_python_waits [EXPORT_OPTION...]: on a recording of waits.py.
assert_python_waits() {
	run -0 --separate-stderr "$ARMPROF" export --format folded --state blocked "$@"
	assert_line --regexp ';<module>;await_dozer;Thread.join;'
	assert_line --regexp ';Thread.run;(.*;)?doze;.*(sleep|select)'
	refute_line --regexp 'await_dozer.*;doze|;doze;.*await_dozer'
}
