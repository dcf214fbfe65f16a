# Loaded by the suites in tests/project/, which test the Makefile and the scripts.

# shellcheck source=tests/helpers/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"

# A make started here is a user's own, not a part of the one that runs the tests.
unset MAKEFLAGS MFLAGS MAKELEVEL TESTS TEST_JOBS

# mock NAME BODY: ./mocks/NAME logs its arguments in ./calls, then runs BODY.
mock() {
	mkdir -p mocks
	printf '#!/bin/sh\necho "%s $*" >>"%s/calls"\n%s\n' "$1" "$PWD" "${2:-}" >"mocks/$1"
	chmod +x "mocks/$1"
}

# with_mocks COMMAND...: PATH holds only the mocks and the basic tools that no mock replaces.
with_mocks() {
	local name
	mkdir -p basics
	for name in bash sh env cat grep id; do ln -sf "$(command -v "$name")" basics/; done
	PATH=$PWD/mocks:$PWD/basics "$@"
}
