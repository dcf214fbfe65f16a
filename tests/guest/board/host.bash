# The way from a board to a workstation: a copied static program, and recordings brought back.
# shellcheck disable=SC2034
BOOTS=(armel armhf arm64)

prepare() {
	"$TRIPLET-gcc" -O2 -g -o chain "$WORKLOADS/chain.c"
	[[ $BOOT == armhf ]] || return 0
	# The board runs stripped programs from /tmp/app; their twins stay in the workstation's sysroot.
	local style
	mkdir -p sysroot/tmp/app stripped
	for style in sha1 none; do
		"$TRIPLET-gcc" -O2 -g -Wl,--build-id="$style" -o "sysroot/tmp/app/$style" "$WORKLOADS/chain.c"
		"$TRIPLET-strip" -o "stripped/$style" "sysroot/tmp/app/$style"
	done
}
