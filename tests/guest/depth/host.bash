# shellcheck disable=SC2034
BOOTS=(armel)

prepare() {
	"$TRIPLET-gcc" -O2 -fomit-frame-pointer -pthread -o depths "$WORKLOADS/depths.c"
	"$TRIPLET-gcc" -O2 -o real_time "$WORKLOADS/real_time.c"
}
