# shellcheck disable=SC2034
BOOTS=(armhf arm64)

prepare() {
	local kernels_layout=(-fno-omit-frame-pointer)
	[[ $ARCH == arm64 ]] || kernels_layout+=(-marm -mapcs-frame)

	"$TRIPLET-gcc" -O2 -fomit-frame-pointer -o plain "$WORKLOADS/beyond.c"
	"$TRIPLET-gcc" -O2 "${kernels_layout[@]}" -o framed "$WORKLOADS/beyond.c"
	"$TRIPLET-gcc" -O2 "${kernels_layout[@]}" -o chain "$WORKLOADS/chain.c"
	[[ $ARCH == arm64 ]] || "$TRIPLET-gcc" -O2 -marm -fno-omit-frame-pointer -o other "$WORKLOADS/chain.c"
}
