# The ways in which ARM programs are built, by name.

# arm_cc STYLE ARG...: compiles at -O2. STYLE is words joined by "-", as in clang-thumb-fp:
#   gcc, clang                    the compiler, first
#   armel, arm, thumb, thumb1, a64  the target; thumb1 is ARMv5TE's Thumb
#   g, tables                     DWARF; .ARM.exidx. Without them, neither on 32-bit ARM
#   fp, apcs, nofp                frame pointers
#   pac                           pointer authentication
#   O0, Os, O3, static
# Any other word only tells builds apart.
arm_cc() {
	local word triplet flags=(-O2)
	for word in ${1//-/ }; do
		case $word in
		armel) triplet=arm-linux-gnueabi flags+=(-march=armv5te -marm) ;;
		thumb1) triplet=arm-linux-gnueabi flags+=(-march=armv5te -mthumb) ;;
		arm | thumb) triplet=arm-linux-gnueabihf flags+=("-m$word") ;;
		a64) triplet=aarch64-linux-gnu ;;
		tables) flags+=(-funwind-tables) ;;
		fp) flags+=(-fno-omit-frame-pointer) ;;
		apcs) flags+=(-fno-omit-frame-pointer -mapcs-frame) ;;
		nofp) flags+=(-fomit-frame-pointer) ;;
		pac) flags+=(-mbranch-protection=standard) ;;
		g | O[0-3s] | static) flags+=("-$word") ;;
		esac
	done
	if [[ $1 == clang-* ]]; then
		clang --target="$triplet" "${flags[@]}" "${@:2}"
	else
		"$triplet-gcc" "${flags[@]}" "${@:2}"
	fi
}

# arm_build WORKLOAD STYLE...: builds WORKLOAD.STYLE in the current folder. With the word "stripped"
# in the style, a 32-bit program is stripped and its twin is left in twins/.
arm_build() {
	local style
	for style in "${@:2}"; do
		arm_cc "$style" -pthread -o "$1.$style" "$WORKLOADS/$1.c" || return
		[[ $style == *-stripped* ]] || continue
		mkdir -p twins
		mv "$1.$style" twins/
		arm-linux-gnueabihf-strip -o "$1.$style" "twins/$1.$style" || return
	done
}

# assert_builds_true PERCENT PROGRAM...: a guest's step of each name recorded true stacks.
assert_builds_true() {
	local program options failed=0
	for program in "${@:2}"; do
		echo "$program"
		guest_step "$program"
		assert_success
		options=()
		[[ $program != *-stripped ]] || options=(--debug-dir twins)
		assert_true_stacks "$program.data" "$(basename "${program%%.*}").c" "$1" "${options[@]}" ||
			failed=1
	done
	return $failed
}
