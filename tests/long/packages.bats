# Getting armprof onto a board: Debian packages, the static builds, and musl without libiberty.
load ../helpers/project
load ../helpers/musl

setup_file() {
	local version
	version=$("$ARMPROF" --version)
	export VERSION=${version##* }
	export TREE=$BATS_FILE_TMPDIR/armprof-$VERSION
	make -C "$ROOT" dist TARBALL="$BATS_FILE_TMPDIR/dist.tar.gz"
	tar -C "$BATS_FILE_TMPDIR" -xf "$BATS_FILE_TMPDIR/dist.tar.gz" --exclude="armprof-$VERSION/tests"
}

# build ARG...: in a tree that has no tests/. Any message from a tool is a failure.
build() {
	run --separate-stderr make -s -C "$TREE" -j2 "$@"
	output=$(grep -v '^debian-root: fetching' <<<"$stderr" || true) assert_output ''
	assert_success
}

# with_dpkg ARG...: on an empty system in ./root.
with_dpkg() {
	mkdir -p root/var/lib/dpkg
	dpkg --root=root --log=/dev/null "$@"
}

@test "make deb gives a package whose dependencies this machine meets, and that comes off cleanly" {
	build deb
	local package
	package=$TREE/build/armprof_${VERSION}_$(dpkg --print-architecture).deb
	run -0 apt-get install --simulate --no-download "$package"
	run dpkg-deb --field "$package" Depends
	assert_output --regexp 'libc6 \(>= .*libdw1.*libzstd1'
	with_dpkg --force-depends --install "$package"
	run -0 with_dpkg --verify
	assert_output ''
	run -0 root/usr/bin/armprof record -e page-faults true
	zcmp root/usr/share/man/man1/armprof.1.gz "$ROOT/man/armprof.1"
	assert [ -s root/usr/share/bash-completion/completions/armprof ]
	with_dpkg --purge armprof
	assert [ ! -e root/usr ]
}

@test "make deb ARCH= holds a static program of under 3.5 MB, linked without a warning" {
	local -A emulator=([armel]='qemu-arm -cpu pxa270' [armhf]=qemu-arm [arm64]=qemu-aarch64)
	for arch in armel armhf arm64; do
		build deb ARCH=$arch
		rm -rf root
		with_dpkg --add-architecture $arch
		with_dpkg --install "$TREE/build/armprof_${VERSION}_$arch.deb"
		assert_between "$(stat -c %s root/usr/bin/armprof)" 1000000 3500000
		echo "# $arch: $(stat -c %s root/usr/bin/armprof) bytes" >&3
		# shellcheck disable=SC2086 # a command and its options
		run -0 ${emulator[$arch]} root/usr/bin/armprof report -i "$ROOT/tests/recordings/1.0/armhf.data"
		assert_output --partial 'Hottest program counters'
	done
}

@test "built against musl and without libiberty, it records, and the reader demangles" {
	musl_sysroot "$PWD/sysroot"
	build CC=musl-gcc CFLAGS="-O1 -isystem $PWD/sysroot/include" \
		LDFLAGS="-static -L$PWD/sysroot/lib" LDLIBS="$PWD/sysroot/lib/glibc_names.o"
	local musl=$TREE/build/armprof
	run -1 grep -c 'GNU C Library\|GLIBC_TUNABLES' "$musl"

	g++ -O1 -g -pthread -Dtake_faults=in_cpp -x c++ -fpermissive -w -o work "$WORKLOADS/time_and_faults.c"
	run -3 "$musl" record -q -e page-faults:u -c 1 ./work -x 3 0 200
	report --symbol in_cpp --tree caller
	assert_output --partial '"in_cpp'
	run -0 --separate-stderr "$musl" report --format json -s symbol,line
	assert_json '.events[0].rows[0] | (.symbol | startswith("_Z")) and .line > 0'
	assert_warning missing-symbols 'without libiberty'
	run -0 "$musl" stat -e page-faults:u true
	run -0 "$musl" record --help
	assert_output --partial CGROUP
}
