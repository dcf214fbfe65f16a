# Sampled stacks of a few kinds of build; tests/long/arm_stacks has them all.
# Those in records/ are walked by frame records alone.
# shellcheck disable=SC2034
BOOTS=(armel armhf arm64)

# shellcheck source=tests/helpers/arm_builds.bash
source "$ROOT/tests/helpers/arm_builds.bash"

prepare() {
	mkdir records
	case $ARCH in
	armel)
		(cd records && arm_build chain gcc-armel-apcs)
		arm_build awkward gcc-armel gcc-thumb-static-stripped
		;;
	armhf)
		(cd records && arm_build chain gcc-thumb-fp)
		arm_build chain gcc-thumb-tables
		arm_build time_and_faults gcc-thumb
		;;
	arm64)
		(cd records && arm_build chain gcc-a64-fp-pac)
		arm_build awkward gcc-a64-nofp
		arm_build chain gcc-arm-static
		arm_build time_and_faults gcc-a64 gcc-thumb-static
		;;
	esac
}
