# shellcheck disable=SC2034
BOOTS=(armhf)

prepare() {
	"$TRIPLET-gcc" -O1 -g -pthread -o work "$WORKLOADS/time_and_faults.c"
}
