# shellcheck disable=SC2034
BOOTS=(armhf-nopmu)

prepare() {
	"$TRIPLET-gcc" -O2 -g -o chain "$WORKLOADS/chain.c"
}
