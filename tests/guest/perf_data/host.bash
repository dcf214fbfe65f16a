# shellcheck disable=SC2034
BOOTS=(armhf arm64)

prepare() {
	"$TRIPLET-gcc" -O2 -g -o chain "$WORKLOADS/chain.c"
	arm-linux-gnueabihf-gcc -O2 -g -static -o chain32 "$WORKLOADS/chain.c"
}
