# Python's frames in Debian's ARM builds.
load ../helpers/guest
load ../helpers/python

judge() {
	guest "$1"
	guest_step "$2"
	assert_success
	"$3" -i "$2.data" "${SYSROOTS[@]}"
}

@test "armhf: the tree of calls" { judge armhf-icount tree assert_true_python; }
@test "arm64: the tree of calls" { judge arm64-icount tree assert_true_python; }
@test "armhf: waiting threads" { judge armhf-icount waits assert_python_waits; }
@test "arm64: waiting threads" { judge arm64-icount waits assert_python_waits; }
