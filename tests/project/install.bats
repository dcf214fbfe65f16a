# The goals that pack, install and show the program that is already built.
load ../helpers/project

# Other suites are using that program, so it must not be built again.
build() {
	make -C "$ROOT" --old-file=build/armprof --old-file=build/flags "$@"
}

setup_file() {
	local version
	version=$("$ARMPROF" --version)
	export VERSION=${version##* } STAGE="$BATS_FILE_TMPDIR/staging area"
	build dist TARBALL="$BATS_FILE_TMPDIR/dist.tar.gz"
	build install PREFIX=/usr DESTDIR="$STAGE"
}

@test "the tarball has one folder, with the sources and no build product" {
	run tar -tf "$BATS_FILE_TMPDIR/dist.tar.gz"
	assert_line "armprof-$VERSION/cmd/main.c"
	assert_line "armprof-$VERSION/tests/run"
	refute_line --regexp "^armprof-$VERSION/(build|\.git)/"
	run grep -v "^armprof-$VERSION/" <<<"$output"
	assert_output ''
}

@test "install puts the program, every man page and the completion under PREFIX" {
	assert [ -x "$STAGE/usr/bin/armprof" ]
	assert [ -s "$STAGE/usr/share/bash-completion/completions/armprof" ]
	diff -r "$ROOT/man" "$STAGE/usr/share/man/man1"
}

@test "uninstall removes all that install added, and nothing else" {
	mkdir -p prefix/bin
	touch prefix/bin/other
	build install PREFIX="$PWD/prefix"
	build uninstall PREFIX="$PWD/prefix"
	run find prefix -type f
	assert_output prefix/bin/other
}

@test "make demo prints a report of the example" {
	run build demo
	assert_success
	assert_line --regexp '[0-9]%.* leaf'
}

@test "make cross names the architectures when ARCH is wrong" {
	run build cross ARCH=mips
	assert_failure
	assert_output --partial 'ARCH=armel, ARCH=armhf or ARCH=arm64'
}
