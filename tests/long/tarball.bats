# From the tarball to an installed program, and builds with the user's own toolchain.
load ../helpers/project

# Unoptimized, because these builds are about the Makefile.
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

@test "the installed program needs nothing of the tree it was built in" {
	build_workload chain chain.c
	run grep -c "$TREE" "$STAGE/usr/bin/armprof"
	assert_output 0
	"$STAGE/usr/bin/armprof" record -q "$BATS_FILE_TMPDIR/chain" 100
	"$STAGE/usr/bin/armprof" flame -o flame.html
	run cat flame.html
	assert_output --partial chain
	assert_output --partial addEventListener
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
	local root=$ROOT/build/arm64/target
	make -C "$ROOT" build/arm64/target/linked
	build CROSS_COMPILE=aarch64-linux-gnu- CFLAGS="-O0 -idirafter $root/include" \
		LDFLAGS="-static -L$root/lib"
	run qemu-aarch64 "$TREE/build/armprof" --version
	assert_output "armprof $VERSION"
}
