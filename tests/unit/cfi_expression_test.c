#include <dwarf.h>

#include "object/cfi.h"
#include "support/unit.h"

#define OP(name, ...) ((struct cfi_operation){.atom = DW_OP_##name, __VA_ARGS__})
#define CONSTANT(value) OP(consts, .operand = (value))

#define EVALUATE(word_size, result, ...)                                                           \
	evaluate(word_size, (const struct cfi_operation[]){__VA_ARGS__},                           \
		 COUNT_OF(((const struct cfi_operation[]){__VA_ARGS__})), result)

#define assert_yields(word_size, expected, ...)                                                    \
	({                                                                                         \
		uint64_t result = 0;                                                               \
		assert_true(EVALUATE(word_size, &result, __VA_ARGS__));                            \
		assert_int_equal(result, expected);                                                \
	})
#define assert_refused(...) assert_false(EVALUATE(8, &(uint64_t){0}, __VA_ARGS__))

static bool read_memory(void *context, uint64_t address, unsigned size, uint64_t *value)
{
	(void)context;
	*value = 100 + size;
	return address == 0x1008;
}

static bool evaluate(unsigned word_size, const struct cfi_operation *operations, size_t count,
		     uint64_t *result)
{
	struct registers registers = {.pc = 0x42b, .known = 1 << 7, .value[7] = 0x1000};
	struct cfi_machine machine = {&registers, word_size, NULL, read_memory, NULL};

	return cfi_evaluate((struct cfi_expression){operations, count}, &machine, result);
}

static void arithmetic_has_the_targets_width_and_sign(void **state)
{
	(void)state;
	assert_yields(8, 4, OP(lit7), OP(lit3), OP(minus));
	assert_yields(8, -3, CONSTANT(-7), OP(lit2), OP(div));
	assert_yields(8, INT64_MIN, CONSTANT(INT64_MIN), CONSTANT(-1), OP(div));
	assert_yields(8, 0, OP(lit1), CONSTANT(64), OP(shl));
	assert_yields(4, 0xffffffff, OP(lit0), OP(lit1), OP(minus));
	assert_yields(4, 0xfffffffe, CONSTANT(-8), OP(lit2), OP(shra));
	assert_yields(4, 1, CONSTANT(-1), OP(lit0), OP(lt));
	assert_yields(4, 5, CONSTANT(-5), OP(abs));
}

static void the_stack_is_rearranged(void **state)
{
	(void)state;
	assert_yields(8, 1, OP(lit1), OP(lit2), OP(swap));
	assert_yields(8, 2, OP(lit1), OP(lit2), OP(lit3), OP(rot));
	assert_yields(8, 3, OP(lit1), OP(lit2), OP(lit3), OP(rot), OP(drop), OP(drop));
	assert_yields(8, 1, OP(lit1), OP(lit2), OP(lit3), OP(pick, .operand = 2));
	assert_yields(8, 1, OP(lit1), OP(lit2), OP(over));
	assert_yields(8, 4, OP(lit4), OP(lit1), OP(bra, .operand = 4), OP(lit5));
	assert_yields(8, 5, OP(lit4), OP(lit0), OP(bra, .operand = 4), OP(lit5));
}

static void registers_and_memory_are_read(void **state)
{
	(void)state;
	assert_yields(8, 108, OP(bregx, .operand = 7, .second_operand = 8), OP(deref));
	assert_yields(8, 102, CONSTANT(0x1008), OP(deref_size, .operand = 2));
	assert_yields(8, 11, OP(bregx, .operand = CFI_PC_REGISTER), OP(lit15), OP(and));
}

static void what_cannot_be_known_is_refused(void **state)
{
	(void)state;
	assert_refused(OP(bregx, .operand = 6));
	assert_refused(OP(lit0), OP(deref));
	assert_refused(OP(call_frame_cfa));
	assert_refused(OP(lit1), OP(plus));
	assert_refused(OP(lit1), OP(lit0), OP(mod));
	assert_refused(OP(lit1), OP(lit1), OP(call2));
	assert_refused(OP(lit1), OP(skip, .operand = 0));
	assert_refused(OP(lit1), OP(skip, .operand = 1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arithmetic_has_the_targets_width_and_sign),
		cmocka_unit_test(the_stack_is_rearranged),
		cmocka_unit_test(registers_and_memory_are_read),
		cmocka_unit_test(what_cannot_be_known_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
