# shellcheck disable=SC2034
BOOTS=(armel)
prepare() {
	"$TRIPLET-gcc" -O1 -g -pthread -o work "$WORKLOADS/time_and_faults.c"
	"$TRIPLET-gcc" -o steps "$WORKLOADS/names/steps.c"
	# lld's addresses differ from its file offsets, which are all that the recorder will know.
	clang --target="$TRIPLET" -fuse-ld=lld -O2 -g -shared -fPIC -DLIBRARY -Wl,--build-id \
		-o copy.so "$WORKLOADS/names/hot.c"
}
