# shellcheck disable=SC2034
BOOTS=(armhf arm64)
TOOLS=()

prepare() {
	"$TRIPLET-gcc" -O2 -g -o chain "$WORKLOADS/chain.c"
	[[ $ARCH == armhf ]] || return 0
	# With these options, leaf() has a literal pool.
	"$TRIPLET-gcc" -O2 -marm -march=armv6 -mfpu=vfp -o arm "$WORKLOADS/chain.c"
	"$TRIPLET-gcc" -Os -mthumb -o thumb "$WORKLOADS/chain.c"
	"$TRIPLET-strip" -o stripped-arm arm
	"$TRIPLET-strip" -o stripped-thumb thumb
}
