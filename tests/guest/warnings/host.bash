# shellcheck disable=SC2034
BOOTS=(arm64)
prepare() {
	"$TRIPLET-gcc" -O2 -o chain "$WORKLOADS/chain.c"
}
