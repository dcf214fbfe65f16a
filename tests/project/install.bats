# From the tarball to an installed program, and builds with the user's own toolchain.
load ../helpers/project

# Unoptimized, because these builds are about the Makefile and CI's time is short.
build() {
	make -C "$TREE" -j2 CFLAGS=-O0 "$@"
}

setup_file() {
	local version
	version=$("$ARMPROF" --version)
	export VERSION=${version##* }
	export TREE=$BATS_FILE_TMPDIR/armprof-$VERSION STAGE="$BATS_FILE_TMPDIR/staging area"
	make -C "$ROOT" dist TARBALL="$BATS_FILE_TMPDIR/dist.tar.gz"
	tar -C "$BATS_FILE_TMPDIR" -xf "$BATS_FILE_TMPDIR/dist.tar.gz"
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

@test "the installed program needs nothing of the tree it was built in" {
	build_workload chain chain.c
	run grep -c "$TREE" "$STAGE/usr/bin/armprof"
	assert_output 0
	"$STAGE/usr/bin/armprof" record -q "$BATS_FILE_TMPDIR/chain" 100
	"$STAGE/usr/bin/armprof" flame -o flame.html
	run cat flame.html
	assert_output --partial leaf
	assert_output --partial addEventListener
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

@test "a second make does nothing; a changed header or flag compiles again" {
	local object=build/obj/cmd/main.o
	run build --no-print-directory
	assert_output ''
	touch "$TREE/cmd/command.h"
	run build "$object"
	assert_output --partial "CC    $object"
	run build "$object" CPPFLAGS=-DCHANGED V=1
	assert_output --regexp ' -DCHANGED .*cmd/main.c'
}

@test "CROSS_COMPILE, CFLAGS and LDFLAGS build for a board with the user's own sysroot" {
	local root
	root=$("$ROOT/tests/vm/arm-vm" root arm64)
	build CROSS_COMPILE=aarch64-linux-gnu- CFLAGS="-O0 -idirafter $root/usr/include" \
		LDFLAGS="-static -L$root/usr/lib/aarch64-linux-gnu"
	run qemu-aarch64 "$TREE/build/armprof" --version
	assert_output "armprof $VERSION"
}

@test "make cross names the architectures when ARCH is wrong" {
	run build cross ARCH=mips
	assert_failure
	assert_output --partial 'ARCH=armel, ARCH=armhf or ARCH=arm64'
}
