# shellcheck disable=SC2034
BOOTS=(armel) # it counts instructions

prepare() {
	"$TRIPLET-gcc" -O1 -g -o ratios "$WORKLOADS/ratios.c"
}
