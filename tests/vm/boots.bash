# The kinds of boot that guest jobs share. A name starts with its architecture.
# shellcheck disable=SC2034

# Longest first, so that two at a time end together.
ALL_BOOTS=(arm64 armhf armel armhf-icount arm64-icount armhf-nopmu)

declare -gA BOOT_SETTINGS=(
	[armhf]=ARM_VM_CPUS=2
	[armhf-icount]=ARM_VM_ICOUNT=1
	[arm64-icount]=ARM_VM_ICOUNT=1
	[armhf-nopmu]=ARM_VM_PMU=0
)

declare -gA TRIPLETS=([armel]=arm-linux-gnueabi [armhf]=arm-linux-gnueabihf [arm64]=aarch64-linux-gnu)
