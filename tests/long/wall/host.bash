# shellcheck disable=SC2034
BOOTS=(armhf-icount arm64-icount)
prepare() {
	"$TRIPLET-gcc" -O2 -g -pthread -o waits "$WORKLOADS/waits.c"
	"$TRIPLET-gcc" -O0 -pthread -o framed "$WORKLOADS/waits.c"
	"$TRIPLET-gcc" -O2 -pthread -o idlers "$WORKLOADS/idlers.c"
	[[ $ARCH != arm64 ]] || arm-linux-gnueabihf-gcc -O2 -g -static -pthread -o narrow "$WORKLOADS/waits.c"
}
