# Bats reads this before the suites of this folder. They run as an ordinary user, even if root
# starts them, unless they have a line "# needs root: REASON".

setup_suite() { :; }

# Stands in for the program that Bats starts for each file; the last argument but one names it.
bats-exec-file() {
	local suite=${*: -2:1}
	if grep -q '^# needs root: ' "$suite"; then
		command bats-exec-file "$@"
	else
		((EUID != 0)) || chown -Rh 65534:65534 "$BATS_RUN_TMPDIR"
		"${BASH_SOURCE[0]%/*}/as-user" bats-exec-file "$@"
	fi
}
