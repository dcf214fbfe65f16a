# shellcheck disable=SC2034
BOOTS=(armhf arm64)

prepare() {
	"$TRIPLET-gcc" -O2 -Wl,-z,now -o frames "$WORKLOADS/frames.c"
	"$TRIPLET-gcc" -O2 -fomit-frame-pointer -o plain "$WORKLOADS/beyond.c"

	local kernels_layout=(-fno-omit-frame-pointer)
	[[ $ARCH == arm64 ]] || kernels_layout+=(-marm -mapcs-frame)
	"$TRIPLET-gcc" -O2 "${kernels_layout[@]}" -o framed "$WORKLOADS/beyond.c"
}
