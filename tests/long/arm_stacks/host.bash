# Sampled stacks of each kind of build. Those in records/ are walked by frame records alone.
# shellcheck disable=SC2034
BOOTS=(armel-icount armhf-icount arm64-icount)

# shellcheck source=tests/helpers/arm_builds.bash
source "$ROOT/tests/helpers/arm_builds.bash"

prepare_armel() {
	(cd records && arm_build chain gcc-armel-apcs)
	arm_build awkward gcc-armel gcc-thumb1
	arm_build frames gcc-armel-apcs
}

prepare_armhf() {
	local workload
	(cd records && arm_build chain {gcc,clang}-{arm,thumb}-fp)
	for workload in chain awkward; do
		arm_build "$workload" gcc-{arm,thumb}{-g,-tables,,-g-stripped}
	done
	arm_build awkward clang-arm-g clang-thumb-g-stripped gcc-thumb-tables-stripped
	arm_build frames gcc-thumb-g-stripped clang-arm-fp
}

prepare_arm64() {
	local workload
	(cd records && arm_build chain {gcc,clang}-a64-fp gcc-a64-fp-pac)
	for workload in chain awkward; do
		arm_build "$workload" {gcc,clang}-a64-{fp,nofp}
	done
	arm_build awkward gcc-thumb-static
	arm_build chain gcc-arm-static
	arm_build frames gcc-a64-pac
}

prepare() {
	mkdir records
	"prepare_$ARCH"
}
