/* The unwind opcodes of ARM's exception-handling ABI. */
#include "arch/arm/unwind/rules.h"
#include "support/arm_code.h"
#include "support/unit.h"

#define HERE 0	     /* an entry for code at the entry's own address */
#define IN_EXTAB 4   /* the opcodes follow the entry */
#define ROUTINE 0x40 /* the offset of a personality routine */

static struct arm_code table;
static struct frame_rule rule;

static bool read_rule(uint64_t pc)
{
	struct code_site site = {.pc = pc, .exidx = table.code, .extab = table.code};

	site.exidx.size = 8;
	return rule_from_exidx(&site, &rule);
}

#define ENTRY(...) (ARM_CODE(&table, ISA_A32, HERE, __VA_ARGS__), read_rule(ARM_CODE_ADDRESS))

static void assert_frame(unsigned base, int32_t size)
{
	assert_true(value_equals(rule.cfa, value_sum(base, size)));
	assert_true(value_equals(rule.return_address, value_word(base, size - 4)));
}

static void compact_entries(void **state)
{
	(void)state;
	assert_true(ENTRY(0x8003a9b0)); /* vsp += 16; pop {r4, r5, lr} */
	assert_frame(ARM_SP, 28);
	assert_true(value_equals(rule.registers[5], value_word(ARM_SP, 20)));
	assert_int_equal(rule.registers[6].kind, SAVED_UNCHANGED);
	assert_false(read_rule(ARM_CODE_ADDRESS - 2));
	assert_true(ENTRY(0x80978408)); /* vsp = r7; pop {r7, lr} */
	assert_frame(THUMB_FP, 8);
	assert_true(ENTRY(0x80b108a8)); /* pop {r3}; pop {r4, lr} */
	assert_frame(ARM_SP, 12);
}

static void entries_in_extab(void **state)
{
	(void)state;
	assert_true(
		ENTRY(IN_EXTAB, 0x8101b281, 0x01c981a8)); /* vsp += 1032; pop {d8, d9}, {r4, lr} */
	assert_frame(ARM_SP, 1056);
	assert_true(
		ENTRY(IN_EXTAB, ROUTINE, 0x019b4084, 0x80b0b0b0)); /* vsp = fp - 4; pop {fp, lr} */
	assert_frame(ARM_FP, 4);
}

static void apcs_frames_reload_sp(void **state)
{
	(void)state;
	assert_true(ENTRY(IN_EXTAB, 0x81019b42, 0x8680b0b0)); /* vsp = fp - 12; pop {fp, sp, lr} */
	assert_true(value_equals(rule.cfa, value_word(ARM_FP, -8)));
	assert_true(value_equals(rule.return_address, value_word(ARM_FP, -4)));
}

static void entries_that_give_no_caller(void **state)
{
	(void)state;
	assert_false(ENTRY(1));			   /* cannot unwind */
	assert_false(ENTRY(0x80b0b0b0));	   /* nothing is saved */
	assert_false(ENTRY(0x808000a8));	   /* refuses */
	assert_false(ENTRY(0x80b4a8b0));	   /* a spare opcode */
	assert_false(ENTRY(IN_EXTAB, 0x8300a8b0)); /* an unknown model */
	assert_false(ENTRY(IN_EXTAB, 0x8102a8b0)); /* cut off */
	assert_false(ENTRY(0x1000));		   /* outside the segment */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(compact_entries),
		cmocka_unit_test(entries_in_extab),
		cmocka_unit_test(apcs_frames_reload_sp),
		cmocka_unit_test(entries_that_give_no_caller),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
