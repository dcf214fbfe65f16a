# The kinds of boot that guest jobs share. A name is an architecture, and then any of the words that
# boot_settings knows, joined by "-".
# shellcheck disable=SC2034

# The only boots for jobs in tests/guest/. Longest first, so that two at a time end together.
LIVE_BOOTS=(arm64 armhf armel)

declare -gA TRIPLETS=([armel]=arm-linux-gnueabi [armhf]=arm-linux-gnueabihf [arm64]=aarch64-linux-gnu)

# boot_settings BOOT: arm-vm's variables, one a line.
boot_settings() {
	local word
	[[ $1 != armhf ]] || echo ARM_VM_CPUS=2
	[[ $1 != armel ]] || echo ARM_VM_ICOUNT=1
	for word in ${1//-/ }; do
		case $word in
		armel | armhf | arm64) ;;
		icount) echo ARM_VM_ICOUNT=1 ;;
		nopmu) echo ARM_VM_PMU=0 ;;
		[1-9]cpus) echo "ARM_VM_CPUS=${word%cpus}" ;;
		[1-9]*m) echo "ARM_VM_MEMORY=${word%m}" ;;
		*) echo "boot '$1': unknown word '$word'; see tests/vm/boots.bash" >&2 && return 2 ;;
		esac
	done
}
