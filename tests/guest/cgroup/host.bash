# shellcheck disable=SC2034
BOOTS=(arm64)
prepare() {
	"$TRIPLET-gcc" -O1 -g -pthread -o work "$WORKLOADS/time_and_faults.c"
}
