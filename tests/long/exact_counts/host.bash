# shellcheck disable=SC2034
BOOTS=(armhf-icount arm64-icount)

prepare() {
	"$TRIPLET-gcc" -O1 -g -pthread -o work "$WORKLOADS/time_and_faults.c"
	"$TRIPLET-gcc" -O2 -g -o chain "$WORKLOADS/chain.c"
}
