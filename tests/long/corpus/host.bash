# Debian's own programs, sampled on each ABI and single-stepped where the kernel can. Where
# they are sampled, time is instructions, so that start-up has the same share on any host.
# shellcheck disable=SC2034
BOOTS=(arm64 arm64-icount armhf-icount armel)
TOOLS=(step-stacks)

# shellcheck source=tests/helpers/corpus.bash
source "$ROOT/tests/helpers/corpus.bash"
PACKAGES=("${CORPUS_PACKAGES[@]}")

# A folder from which the arm64 guest can step programs for a 32-bit ABI.
add_32_bit_programs() {
	local root
	root=$(ARM_VM_PACKAGES="${PACKAGES[*]}" "$ROOT/tests/vm/arm-vm" root "$1")
	mkdir "$1"
	"$2-g++" -O2 -o "$1/throws" "$WORKLOADS/corpus/throws.cpp"
	(cd "$1" && build_go_programs "$2" switches ../go/switches/main.go)
	cp "$root"/usr/bin/lua{5.4,jit} "$root/lib/$2"/lib{c.so.6,m.so.6,gcc_s.so.1,readline.so.8,tinfo.so.6} \
		"$root/usr/lib/$2/libstdc++.so.6" "$1"
	cp "$root/lib/$2"/ld-linux*.so.3 "$1/loader"
}

prepare() {
	build_corpus "$TRIPLET" "$SYSROOT" 1
	[[ $BOOT != arm64-icount ]] ||
		"$TRIPLET-gcc" -O2 -march=armv8.2-a+sve -fomit-frame-pointer -o sve "$WORKLOADS/scalable_frame.c"
	[[ $BOOT == arm64 ]] || return 0
	add_32_bit_programs armel arm-linux-gnueabi
	add_32_bit_programs armhf arm-linux-gnueabihf
}
