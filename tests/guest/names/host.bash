# shellcheck disable=SC2034
BOOTS=(armel armhf arm64)
prepare() {
	"$TRIPLET-gcc" -O2 -o jit "$WORKLOADS/names/jit.c"
	"$TRIPLET-gcc" -O2 -fomit-frame-pointer -o dumper "$WORKLOADS/jit/dumper.c"
	mkdir unstripped
	"$TRIPLET-gcc" -O2 -g -Wl,--build-id=none -o unstripped/app "$WORKLOADS/names/hot.c"
	"$TRIPLET-strip" -o app unstripped/app
}
