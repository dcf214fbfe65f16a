# `make deps`, and the step that needs leave to profile. apt-get, sudo and the user are mocks.
load ../helpers/project

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	touch calls
	cp "$ROOT/scripts/deps" .
	cat >packages <<-'END'
		# a comment
		build  present-tool    sh
		build  present-header  include/stdio.h
		test   absent-tool     no-such-tool
		test   absent-header   include/no-such-*.h
		lint   absent-linter   no-such-linter
	END
	mock id 'echo 1000'
	mock sudo 'exec "$@"'
}

@test "deps runs neither sudo nor apt-get when nothing is missing" {
	mock apt-get
	run with_mocks ./deps build
	assert_success
	assert_output ''
	run cat calls
	assert_output ''
}

@test "deps installs what is missing of the named groups, through sudo" {
	mock apt-get
	run with_mocks ./deps build test
	assert_success
	run cat calls
	assert_line --regexp '^sudo .*apt-get .* install -y --no-install-recommends absent-tool absent-header$'
}

@test "deps needs no sudo as root, and fails if apt-get does" {
	mock id 'echo 0'
	mock apt-get 'exit 100'
	run with_mocks ./deps lint
	assert_failure 100
	run cat calls
	assert_line --regexp '^apt-get .* install .* absent-linter$'
	refute_output --partial sudo
}

@test "deps gives the command for root when there is no sudo" {
	mock apt-get
	rm mocks/sudo
	run with_mocks ./deps lint
	assert_failure
	assert_output --partial 'apt-get install absent-linter'
}

@test "deps names what to install on a system without apt-get" {
	run with_mocks ./deps build test
	assert_failure
	assert_line --partial 'absent-tool (for no-such-tool)'
	refute_output --partial present-
}

@test "make deps demo asks for the build packages alone, before it compiles, also under -j" {
	mkdir -p tree/tests/workloads
	cp "$WORKLOADS/chain.c" tree/tests/workloads/
	cp -r "$ROOT"/{Makefile,scripts,cmd,include} tree/
	printf '#!/bin/sh\nsleep 0.3; echo "groups: $*"; exit 1\n' >tree/scripts/deps
	mock cc
	run make -C tree -j8 demo deps CC="$PWD/mocks/cc" CCACHE=
	assert_failure
	run make -C tree -j8 -k deps demo CC="$PWD/mocks/cc" CCACHE=
	assert_line 'groups: build'
	run cat calls
	assert_output ''
	run make -C tree deps cross ARCH=arm64
	assert_line 'groups: build arm64 fetch'
}

@test "every group that a goal asks for has packages" {
	local group
	mkdir tree
	cp -r "$ROOT"/{Makefile,scripts} tree/
	printf '#!/bin/sh\necho "groups: $*"; exit 1\n' >tree/scripts/deps
	for group in $(make -C tree deps test lint fuzz bench | sed -n 's/^groups: //p'); do
		grep -q "^$group " "$ROOT/scripts/packages" || fail "no group '$group'"
	done
	assert [ -n "$group" ]
}

@test "profiling needs no sudo at paranoid 2" {
	mock cat 'echo 2'
	mock armprof 'exit 7'
	run with_mocks "$ROOT/scripts/with-profiling" armprof record
	assert_failure 7
	run cat calls
	refute_output --partial sudo
}

@test "the suites, which need root, go through sudo at any setting, or without it run as they can" {
	mock cat 'echo 2'
	mock bats
	with_mocks "$ROOT/scripts/with-profiling" --root bats
	rm mocks/sudo
	with_mocks "$ROOT/scripts/with-profiling" --root bats
	run grep -oE '^(sudo|bats)' calls
	assert_equal "${lines[*]}" 'sudo bats bats'
}

@test "at paranoid 3 the one step goes through sudo, and no setting changes" {
	mock cat 'echo 3'
	mock armprof
	run with_mocks "$ROOT/scripts/with-profiling" armprof record
	assert_success
	assert_output --partial 'sudo sysctl kernel.perf_event_paranoid=2'
	run grep ^sudo calls
	assert_output --regexp '^sudo env PATH=[^ ]* armprof record$'
}

@test "at paranoid 4 without sudo, the command that allows profiling is printed" {
	mock cat 'echo 4'
	mock armprof
	rm mocks/sudo
	run with_mocks "$ROOT/scripts/with-profiling" armprof record
	assert_failure
	assert_output --partial 'perf_event_paranoid is 4'
	assert_output --partial 'sudo sysctl kernel.perf_event_paranoid=2'
	run cat calls
	refute_line 'armprof record'
}
