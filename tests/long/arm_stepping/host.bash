# Every instruction, prologues and epilogues too. Only the arm64 kernel can single-step.
# shellcheck disable=SC2034
BOOTS=(arm64)
TOOLS=(step-stacks)

# shellcheck source=tests/helpers/arm_builds.bash
source "$ROOT/tests/helpers/arm_builds.bash"

prepare() {
	local workload
	arm_build chain gcc-armel-apcs-static {gcc,clang}-{arm,thumb,a64}-fp-static gcc-a64-fp-pac-static
	for workload in awkward errands; do
		arm_build "$workload" gcc-arm-static gcc-thumb-static-stripped
	done
	arm_build chain gcc-a64
	arm_build awkward gcc-a64
	arm_build errands clang-a64-g-pac
}
