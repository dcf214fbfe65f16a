# shellcheck disable=SC2034
BOOTS=(armhf)
prepare() {
	"$TRIPLET-gcc" -O2 -static -pthread -o threads "$WORKLOADS/new_threads.c"
}
