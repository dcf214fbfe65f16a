/* ARM code that could mislead, and the fixed sequences of linkers, libraries and kernels. */
#include "support/arm_code.h"
#include "support/arm_probe.h"
#include "support/unit.h"

#define T_PUSH_R7_LR 0xb580
#define T_POP_R7_PC 0xbd80
#define T_BL 0xf000f87e
#define T_BLX_R3 0x4798
#define T_BX_LR 0x4770
#define T_SVC 0xdf00
#define T_NOP 0xbf00
#define T_LOOP 0xe7fe
#define A_PUSH_FP_LR 0xe92d4800
#define A_POP_FP_PC 0xe8bd8800
#define A_BL 0xeb00003e
#define A64_SVC 0xd4000001

static struct arm_code code;
static struct frame_rule rule;

static bool has_rule(unsigned offset, bool is_return, unsigned function_size)
{
	struct code_site site = arm_code_site(&code, offset, is_return);

	site.function_start = ARM_CODE_ADDRESS;
	site.function_end = ARM_CODE_ADDRESS + function_size;
	return arm_code_arch(&code)->code_rule(&site, &rule);
}

static void assert_value(struct saved_value value, struct saved_value expected)
{
	assert_int_equal(value.kind, expected.kind);
	assert_int_equal(value.base, expected.base);
	assert_int_equal(value.offset, expected.offset);
}

static void a_function_that_never_saves_lr_has_no_caller(void **state)
{
	(void)state;
	ARM_CODE(&code, ISA_THUMB, T_BL, T_PUSH_R7_LR, T_BL, T_POP_R7_PC);
	assert_false(has_rule(4, true, 0));
	assert_false(has_rule(4, true, 4));
	assert_true(has_rule(0, false, 4));
	assert_value(rule.return_address, value_sum(ARM_LR, 0));
}

static void a_literal_after_a_call_is_not_an_epilogue(void **state)
{
	(void)state;
	ARM_CODE(&code, ISA_THUMB, T_PUSH_R7_LR, 0x4801 /* ldr r0, [pc, #4] */, T_BL,
		 0xbdd0 /* a literal, or pop {r4, r6, r7, pc} */, 0x0001);
	assert_true(has_rule(8, true, 0));
	assert_value(rule.cfa, value_sum(ARM_SP, 8));
}

static void an_endless_loop_is_unwound_from_its_prologue(void **state)
{
	(void)state;
	ARM_CODE(&code, ISA_THUMB, T_PUSH_R7_LR, 0xb084 /* sub sp, #16 */, T_LOOP);
	assert_true(has_rule(4, false, 6));
	assert_value(rule.cfa, value_sum(ARM_SP, 24));
}

static void a_loop_without_a_frame_does_not_borrow_the_prologue_before(void **state)
{
	(void)state;
	ARM_CODE(&code, ISA_THUMB, T_PUSH_R7_LR, T_BL, T_LOOP);
	assert_false(has_rule(6, false, 0));
}

static void a_frame_that_depends_on_the_flags_is_refused(void **state)
{
	(void)state;
	ARM_CODE(&code, ISA_A32, A_PUSH_FP_LR, A_BL, 0x18bd4800 /* popne {fp, lr} */,
		 0x112fff1e /* bxne lr */, A_POP_FP_PC);
	assert_true(has_rule(8, false, 20));
	assert_value(rule.cfa, value_sum(ARM_SP, 8));
	assert_false(has_rule(12, false, 20));
	assert_true(has_rule(16, false, 20));
	assert_value(rule.cfa, value_sum(ARM_SP, 8));
}

static void a_jump_table_ends_where_its_range_check_says(void **state)
{
	(void)state;
	ARM_CODE(&code, ISA_THUMB, T_PUSH_R7_LR, 0x2801 /* cmp r0, #1 */, 0xd804 /* bhi */,
		 0xe8dff000 /* tbb */, 0x0404, 0x0202 /* code, or two cases */, T_BX_LR,
		 T_POP_R7_PC, T_POP_R7_PC);
	assert_true(has_rule(6, false, 20));
	assert_value(rule.cfa, value_sum(ARM_SP, 8));
}

static void a_call_of_a_kernel_helper_is_a_call(void **state)
{
	struct code_site site;

	(void)state;
	ARM_CODE(&code, ISA_A32, A_PUSH_FP_LR, 0xe1a0e00f /* mov lr, pc */,
		 0xe243f03f /* sub pc, r3, #63 */, A_POP_FP_PC);
	site = arm_code_site(&code, 12, true);
	assert_true(arch_arm.follows_call(&site));
	assert_true(has_rule(8, false, 16));
	assert_value(rule.return_address, value_word(ARM_SP, 4));
}

static void an_unknown_mode_is_inferred(void **state)
{
	struct code_site site;

	(void)state;
	/* Read as Thumb, the lower half of each word is pop {r7, pc}. */
	ARM_CODE(&code, ISA_A32, A_PUSH_FP_LR);
	for (unsigned i = 0; i < 24; i++)
		arm_code_add(&code, 0xe590bd80); /* ldr fp, [r0, #3456] */
	arm_code_add(&code, 0xe28dd010);	 /* add sp, sp, #16 */
	arm_code_add(&code, A_POP_FP_PC);
	site = arm_code_site(&code, 52, false);
	site.mode = MODE_UNKNOWN;
	assert_true(arch_arm.code_rule(&site, &rule));
	assert_value(rule.cfa, value_sum(ARM_SP, 24));
}

/* The kernel's struct sigframe and struct rt_sigframe. */
static void assert_trampoline(unsigned sp, int32_t sp_offset, int32_t pc_offset)
{
	for (unsigned offset = 0; offset < code.code.size; offset += 4) {
		struct code_site site = arm_code_site(&code, offset, false);

		assert_true(arm_code_arch(&code)->signal_rule(&site, &rule));
		assert_true(rule.is_signal_frame);
		assert_value(rule.cfa, value_word(sp, sp_offset));
		assert_value(rule.return_address, value_word(sp, pc_offset));
	}

	/* What follows is another function, unless the thread is in the system call. */
	struct code_site after = arm_code_site(&code, code.code.size, false);
	bool is_sure;

	assert_false(arm_code_arch(&code)->signal_rule(&after, &rule));
	assert_int_not_equal(arm_code_arch(&code)->distance_from_trap(&after, &is_sure), 0);
	assert_true(is_sure);
}

static void signal_trampolines_are_recognized(void **state)
{
	struct code_site site;

	(void)state;
	ARM_CODE(&code, ISA_A32, 0xe3a07077, 0xef900077);
	assert_trampoline(ARM_SP, 84, 92);
	ARM_CODE(&code, ISA_A32, 0xe3a070ad, 0xef000000);
	assert_trampoline(ARM_SP, 212, 220);
	ARM_CODE(&code, ISA_THUMB, 0x2777, T_SVC);
	assert_trampoline(ARM_SP, 84, 92);
	ARM_CODE(&code, ISA_THUMB, 0xf04f07ad, T_SVC);
	assert_trampoline(ARM_SP, 212, 220);
	ARM_CODE(&code, ISA_A64, 0xd2801168, A64_SVC);
	assert_trampoline(A64_SP, 560, 568);

	ARM_CODE(&code, ISA_THUMB, 0x2778 /* clone */, T_SVC);
	site = arm_code_site(&code, 0, false);
	assert_false(arch_arm.signal_rule(&site, &rule));
}

static void a_thread_starts_at_the_call_before_exit(void **state)
{
	struct code_site site;

	(void)state;
	ARM_CODE(&code, ISA_THUMB, T_BLX_R3, 0xf04f0701 /* mov r7, #1 */, T_SVC);
	site = arm_code_site(&code, 2, true);
	assert_true(arch_arm.is_first_frame(&site));
	ARM_CODE(&code, ISA_THUMB, T_BLX_R3, T_POP_R7_PC);
	site = arm_code_site(&code, 2, true);
	assert_false(arch_arm.is_first_frame(&site));
	ARM_CODE(&code, ISA_A64, 0xd63f0140 /* blr x10 */, 0xd2800ba8 /* mov x8, #93 */, A64_SVC);
	site = arm_code_site(&code, 4, true);
	assert_true(arch_aarch64.is_first_frame(&site));
}

static void assert_plt_stub(uint64_t expected_slot)
{
	unsigned size;
	uint64_t slot;

	assert_true(
		arm_code_arch(&code)->read_plt_stub(&code.code, ARM_CODE_ADDRESS, &size, &slot));
	assert_int_equal(size, code.code.size);
	assert_int_equal(slot, expected_slot);
	assert_true(has_rule(4, false, code.code.size));
	assert_value(rule.return_address, value_sum(arm_code_arch(&code)->lr, 0));
}

static void plt_stubs_give_their_slots(void **state)
{
	(void)state;
	ARM_CODE(&code, ISA_A32, 0xe28fc600, 0xe28cca11, 0xe5bcfad8);
	assert_plt_stub(ARM_CODE_ADDRESS + 8 + 0x11000 + 0xad8);
	ARM_CODE(&code, ISA_A32, 0x46c04778 /* for Thumb */, 0xe28fc600, 0xe28cca11, 0xe5bcfad8);
	assert_plt_stub(ARM_CODE_ADDRESS + 12 + 0x11000 + 0xad8);
	ARM_CODE(&code, ISA_A32, 0xe59fc004, 0xe08cc00f, 0xe59cf000, 0x5000); /* lld's long form */
	assert_plt_stub(ARM_CODE_ADDRESS + 12 + 0x5000);
	ARM_CODE(&code, ISA_A64, 0x90000090 /* adrp x16, +0x10000 */, 0xf9400e11, 0x91006210,
		 0xd61f0220);
	assert_plt_stub(ARM_CODE_ADDRESS + 0x10000 + 24);
}

static void return_addresses_lose_their_marks(void **state)
{
	enum code_mode mode;

	(void)state;
	assert_int_equal(arch_arm.strip_return_address(0xb6f01235, &mode), 0xb6f01234);
	assert_int_equal(mode, MODE_THUMB);
	assert_int_equal(arch_arm.strip_return_address(0xb6f01234, &mode), 0xb6f01234);
	assert_int_equal(mode, MODE_ARM);
	assert_int_equal(arch_aarch64.strip_return_address(0x005dffff80001234, &mode),
			 0xdffff80001234);
}

static void the_kernel_decides_where_a_32_bit_pc_is(void **state)
{
	uint64_t values[33];
	struct sampled_registers sampled = {4, arch_aarch64.perf_register_mask, values};
	struct registers registers;

	(void)state;
	for (unsigned i = 0; i < COUNT_OF(values); i++)
		values[i] = 0xdead00000000 + 16 * i;
	assert_true(arch_arm.read_registers(&sampled, ARCH_AARCH64, &registers));
	assert_int_equal(registers.pc, 16 * 32);
	assert_int_equal(registers.value[ARM_SP], 16 * 13);
	sampled.mask = arch_arm.perf_register_mask;
	assert_true(arch_arm.read_registers(&sampled, ARCH_ARM, &registers));
	assert_int_equal(registers.pc, 16 * 15);
	sampled.mask &= ~(1ULL << ARM_SP);
	assert_false(arch_arm.read_registers(&sampled, ARCH_ARM, &registers));
}

static void functions_are_found_by_calls_and_in_gaps(void **state)
{
	static const unsigned starts[] = {0, 8, 12, 20}, sizes[] = {6, 2, 8, 2};
	struct call_target entry = {.elf_vaddr = ARM_CODE_ADDRESS, .mode = MODE_THUMB};
	AUTO_ARRAY struct call_targets found = {0};

	(void)state;
	ARM_CODE(&code, ISA_THUMB, T_PUSH_R7_LR, 0xf000f807 /* bl 20, which never returns */, T_NOP,
		 T_BX_LR, T_NOP, T_PUSH_R7_LR, T_BLX_R3, T_BLX_R3, T_POP_R7_PC, T_LOOP);
	arch_arm.find_functions(&code.code, &(struct call_targets){&entry, 1, 1}, ARM_CODE_ADDRESS,
				ARM_CODE_ADDRESS + code.code.size, &found);
	assert_int_equal(found.count, COUNT_OF(starts));
	for (size_t i = 0; i < COUNT_OF(starts); i++) {
		assert_int_equal(found.items[i].elf_vaddr, ARM_CODE_ADDRESS + starts[i]);
		assert_int_equal(found.items[i].size, sizes[i]);
	}
}

/* The buffer is exact, so that the sanitizers see any read outside it. */
static void random_code_gives_only_sound_answers(void **state)
{
	uint64_t seed = 1;
	unsigned rules = 0;

	(void)state;
	for (unsigned round = 0; round < 300; round++) {
		size_t size = 1 + random_below(&seed, 600);
		AUTO_FREE uint8_t *bytes = must_malloc(size);

		for (size_t i = 0; i < size; i++)
			bytes[i] = random_next(&seed) >> 56;
		rules += arm_probe_code(bytes, size, (uint8_t)round);
	}
	assert_true(rules > 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_function_that_never_saves_lr_has_no_caller),
		cmocka_unit_test(a_literal_after_a_call_is_not_an_epilogue),
		cmocka_unit_test(an_endless_loop_is_unwound_from_its_prologue),
		cmocka_unit_test(a_loop_without_a_frame_does_not_borrow_the_prologue_before),
		cmocka_unit_test(a_frame_that_depends_on_the_flags_is_refused),
		cmocka_unit_test(a_jump_table_ends_where_its_range_check_says),
		cmocka_unit_test(a_call_of_a_kernel_helper_is_a_call),
		cmocka_unit_test(an_unknown_mode_is_inferred),
		cmocka_unit_test(signal_trampolines_are_recognized),
		cmocka_unit_test(a_thread_starts_at_the_call_before_exit),
		cmocka_unit_test(plt_stubs_give_their_slots),
		cmocka_unit_test(return_addresses_lose_their_marks),
		cmocka_unit_test(the_kernel_decides_where_a_32_bit_pc_is),
		cmocka_unit_test(functions_are_found_by_calls_and_in_gaps),
		cmocka_unit_test(random_code_gives_only_sound_answers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
