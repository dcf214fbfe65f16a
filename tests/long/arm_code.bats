# The reading of ARM and AArch64 instructions, against what compilers say of their own output.

load ../helpers/common
load ../helpers/arm_builds

# Code of many shapes, with no tie to the profiled workloads.
build_library() {
	arm_cc "$1-g" -std=gnu11 -D_GNU_SOURCE -I"$ROOT/include" -iquote "$ROOT" -shared -fPIC -nostdlib \
		-o library "$WORKLOADS/errands.c" "$ROOT"/arch/arm/{decode/t16,unwind/exidx}.c
}

# assert_totals LEAST_RIGHT MOST_MISSING MOST_WRONG: on each line of totals; the last two in percent.
assert_totals() {
	awk -v least="$1" -v missing="$2" -v wrong="$3" '
		/^total/ {
			lines++
			all = $3 + $5 + $7
			if ($3 < least || $5 > all * missing / 100 || $7 > all * wrong / 100) failed = 1
		}
		END { exit failed || !lines }' <<<"$output" || fail "$(sort -r <<<"$output" | head -n 60)"
}

assert_rules_match() {
	local style
	for style; do
		echo "$style"
		build_library "$style"
		run "$(tool check-arm-code)" rules library
		assert_success
		assert_totals 1000 3 0
	done
}

@test "gcc, ARM: the rule at every instruction is that of the CFI" {
	assert_rules_match gcc-arm-tables gcc-armel-Os
}

@test "gcc, Thumb: the rule at every instruction is that of the CFI" {
	assert_rules_match gcc-thumb-tables gcc-thumb-Os-fp
}

@test "gcc, AArch64: the rule at every instruction is that of the CFI" {
	assert_rules_match gcc-a64-pac gcc-a64-Os-nofp
}

@test "clang, APCS and ARMv5's Thumb: the rule at every call is that of the CFI" {
	local style
	for style in clang-{arm-tables,thumb,a64} gcc-armel-apcs-tables gcc-thumb1-Os; do
		echo "$style"
		build_library "$style"
		run "$(tool check-arm-code)" calls library
		assert_success
		assert_totals 40 3 0
	done
}

# Assembly routines count as wrong where they open with a nop, or branch into one another.
@test "the functions of a static program are found from its entry point alone" {
	local style
	for style in gcc-{armel,thumb,a64}-static; do
		echo "$style"
		arm_build chain "$style"
		run "$(tool check-arm-code)" functions "chain.$style"
		assert_success
		if [[ $style == *a64* ]]; then assert_totals 200000 0.3 3.5; else assert_totals 200000 0.3 0.7; fi
	done
}
