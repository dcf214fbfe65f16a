/*
 * Each compiler's frame layout, at every instruction. A row says what the machine holds just
 * before its instruction runs; the rule is applied to that, and must give the caller.
 */
#include "arch/arm/unwind/rules.h"
#include "support/arm_code.h"
#include "support/unit.h"

#define CFA 0x7000
#define RETURN_ADDRESS 0x1234
#define CALLER_FP 0x7100
#define JUNK 0xbad00
#define UNSET (-1) /* the frame pointer is still, or again, the caller's */
#define ALLOCA 200

enum {
	IN_LR = 1,
	ON_STACK = 2,
	BOTH = 3
};

struct row {
	uint32_t encoding;
	int sp, fp; /* bytes below the caller's sp */
	int return_address;
};

struct layout {
	enum isa isa;
	unsigned fp;
	struct {
		int return_address, fp, sp;
	} slots; /* bytes below the caller's sp; 0 for none */
	struct row rows[12];
};

static struct layout apcs = {
	.isa = ISA_A32,
	.fp = ARM_FP,
	.slots = {.return_address = 8, .fp = 16, .sp = 12},
	.rows =
		{
			{0xe1a0c00d, 0, UNSET, IN_LR},	   /* mov ip, sp */
			{0xe92dd800, 0, UNSET, IN_LR},	   /* push {fp, ip, lr, pc} */
			{0xe24cb004, 16, UNSET, BOTH},	   /* sub fp, ip, #4 */
			{0xe04dd000, 16, 4, BOTH},	   /* sub sp, sp, r0 */
			{0xeb00003e, ALLOCA, 4, BOTH},	   /* bl */
			{0xe24bd00c, ALLOCA, 4, ON_STACK}, /* sub sp, fp, #12 */
			{0xe89da800, 16, 4, ON_STACK},	   /* ldm sp, {fp, sp, pc} */
		},
};

static struct layout gcc_arm = {
	.isa = ISA_A32,
	.fp = ARM_FP,
	.slots = {.return_address = 4, .fp = 8},
	.rows =
		{
			{0xe92d4800, 0, UNSET, IN_LR},	   /* push {fp, lr} */
			{0xe28db004, 8, UNSET, BOTH},	   /* add fp, sp, #4 */
			{0xe04dd000, 8, 4, BOTH},	   /* sub sp, sp, r0 */
			{0xeb00003e, ALLOCA, 4, BOTH},	   /* bl */
			{0xe24bd004, ALLOCA, 4, ON_STACK}, /* sub sp, fp, #4 */
			{0xe8bd8800, 8, 4, ON_STACK},	   /* pop {fp, pc} */
		},
};

static struct layout gcc_arm_leaf = {
	.isa = ISA_A32,
	.fp = ARM_FP,
	.slots = {.return_address = 0, .fp = 4},
	.rows =
		{
			{0xe52db004, 0, UNSET, IN_LR}, /* push {fp} */
			{0xe28db000, 4, UNSET, IN_LR}, /* add fp, sp, #0 */
			{0xe24dd008, 4, 4, IN_LR},     /* sub sp, sp, #8 */
			{0xe28bd000, 12, 4, IN_LR},    /* add sp, fp, #0 */
			{0xe49db004, 4, 4, IN_LR},     /* pop {fp} */
			{0xe12fff1e, 0, UNSET, IN_LR}, /* bx lr */
		},
};

static struct layout gcc_thumb = {
	.isa = ISA_THUMB,
	.fp = THUMB_FP,
	.slots = {.return_address = 4, .fp = 8},
	.rows =
		{
			{0xb580, 0, UNSET, IN_LR},	/* push {r7, lr} */
			{0xb084, 8, UNSET, BOTH},	/* sub sp, #16 */
			{0xaf02, 24, UNSET, BOTH},	/* add r7, sp, #8 */
			{0xebad0d00, 24, 16, BOTH},	/* sub.w sp, sp, r0 */
			{0xf000f87e, ALLOCA, 16, BOTH}, /* bl */
			{0x3708, ALLOCA, 16, ON_STACK}, /* adds r7, #8 */
			{0x46bd, ALLOCA, 8, ON_STACK},	/* mov sp, r7 */
			{0xbd80, 8, 8, ON_STACK},	/* pop {r7, pc} */
		},
};

static struct layout clang_arm = {
	.isa = ISA_A32,
	.fp = ARM_FP,
	.slots = {.return_address = 4, .fp = 8},
	.rows =
		{
			{0xe92d4800, 0, UNSET, IN_LR}, /* push {fp, lr} */
			{0xe1a0b00d, 8, UNSET, BOTH},  /* mov fp, sp */
			{0xe24dd008, 8, 8, BOTH},      /* sub sp, sp, #8 */
			{0xe12fff33, 16, 8, BOTH},     /* blx r3 */
			{0xe1a0d00b, 16, 8, ON_STACK}, /* mov sp, fp */
			{0xe8bd4800, 8, 8, ON_STACK},  /* pop {fp, lr} */
			{0xe12fff1e, 0, UNSET, IN_LR}, /* bx lr */
		},
};

static struct layout clang_thumb = {
	.isa = ISA_THUMB,
	.fp = THUMB_FP,
	.slots = {.return_address = 4, .fp = 8},
	.rows =
		{
			{0xb5d0, 0, UNSET, IN_LR},     /* push {r4, r6, r7, lr} */
			{0xaf02, 16, UNSET, BOTH},     /* add r7, sp, #8 */
			{0xed2d8b02, 16, 8, BOTH},     /* vpush {d8} */
			{0x4798, 24, 8, BOTH},	       /* blx r3 */
			{0xecbd8b02, 24, 8, ON_STACK}, /* vpop {d8} */
			{0xbdd0, 16, 8, ON_STACK},     /* pop {r4, r6, r7, pc} */
		},
};

static struct layout thumb_varargs = {
	.isa = ISA_THUMB,
	.fp = THUMB_FP,
	.slots = {.return_address = 20, .fp = 24},
	.rows =
		{
			{0xb40f, 0, UNSET, IN_LR},	   /* push {r0-r3} */
			{0xb580, 16, UNSET, IN_LR},	   /* push {r7, lr} */
			{0xf000f87e, 24, UNSET, BOTH},	   /* bl */
			{0xe8bd4080, 24, UNSET, ON_STACK}, /* pop.w {r7, lr} */
			{0xb004, 16, UNSET, IN_LR},	   /* add sp, #16 */
			{0x4770, 0, UNSET, IN_LR},	   /* bx lr */
		},
};

static struct layout gcc_a64_signed = {
	.isa = ISA_A64,
	.fp = A64_FP,
	.slots = {.return_address = 24, .fp = 32},
	.rows =
		{
			{0xd503233f, 0, UNSET, IN_LR},	/* paciasp */
			{0xa9be7bfd, 0, UNSET, IN_LR},	/* stp x29, x30, [sp, #-32]! */
			{0x910003fd, 32, UNSET, BOTH},	/* mov x29, sp */
			{0x94000040, 32, 32, BOTH},	/* bl */
			{0xa8c27bfd, 32, 32, ON_STACK}, /* ldp x29, x30, [sp], #32 */
			{0xd65f0bff, 0, UNSET, IN_LR},	/* retaa */
		},
};

static struct layout clang_a64 = {
	.isa = ISA_A64,
	.fp = A64_FP,
	.slots = {.return_address = 8, .fp = 16},
	.rows =
		{
			{0xd100c3ff, 0, UNSET, IN_LR},	/* sub sp, sp, #48 */
			{0xa9027bfd, 48, UNSET, IN_LR}, /* stp x29, x30, [sp, #32] */
			{0x910083fd, 48, UNSET, BOTH},	/* add x29, sp, #32 */
			{0x94000040, 48, 16, BOTH},	/* bl */
			{0xa9427bfd, 48, 16, ON_STACK}, /* ldp x29, x30, [sp, #32] */
			{0x9100c3ff, 48, UNSET, IN_LR}, /* add sp, sp, #48 */
			{0xd65f03c0, 0, UNSET, IN_LR},	/* ret */
		},
};

struct machine {
	const struct layout *layout;
	const struct row *row;
	bool is_return;
};

static int64_t register_value(const struct machine *machine, unsigned number)
{
	const struct convention *convention = convention_of(machine->layout->isa);
	const struct row *row = machine->row;

	if (number == convention->sp)
		return CFA - row->sp;
	if (number == machine->layout->fp)
		return row->fp == UNSET ? CALLER_FP : CFA - row->fp;
	if (number == convention->lr && row->return_address & IN_LR && !machine->is_return)
		return RETURN_ADDRESS;
	return JUNK;
}

static int64_t memory_value(const struct machine *machine, int64_t address)
{
	const struct layout *layout = machine->layout;
	int64_t depth = CFA - address;
	bool is_saved = machine->row->return_address & ON_STACK || !layout->slots.return_address;

	if (!is_saved || depth <= 0 || depth > machine->row->sp)
		return JUNK;
	if (depth == layout->slots.return_address)
		return RETURN_ADDRESS;
	if (depth == layout->slots.fp)
		return CALLER_FP;
	return depth == layout->slots.sp ? CFA : JUNK;
}

static int64_t recover(const struct machine *machine, struct saved_value value, unsigned number)
{
	switch (value.kind) {
	case SAVED_UNCHANGED:
		return register_value(machine, number);
	case SAVED_IN_REGISTER:
		return register_value(machine, value.base) + value.offset;
	case SAVED_AT_REGISTER:
		return memory_value(machine, register_value(machine, value.base) + value.offset);
	case SAVED_AT_CFA:
		return memory_value(machine, CFA + value.offset);
	default:
		return JUNK;
	}
}

static void assert_gives_caller(const struct machine *machine, const struct frame_rule *rule)
{
	unsigned fp = machine->layout->fp;

	if (recover(machine, rule->cfa, 0) != CFA ||
	    recover(machine, rule->return_address, 0) != RETURN_ADDRESS ||
	    recover(machine, rule->registers[fp], fp) != CALLER_FP)
		fail_msg("wrong caller at the instruction %x", machine->row->encoding);
}

static void check_site(const struct arm_code *code, const struct machine *machine, unsigned offset)
{
	struct code_site site = arm_code_site(code, offset, machine->is_return);
	struct frame_rule rule;

	if (machine->is_return) {
		assert_true(arm_code_arch(code)->code_rule(&site, &rule));
		assert_gives_caller(machine, &rule);
		assert_true(rule_from_nearest_prologue(&site, code->isa, &rule));
		assert_gives_caller(machine, &rule);
	}
	site.function_start = ARM_CODE_ADDRESS;
	site.function_end = ARM_CODE_ADDRESS + code->code.size;
	assert_true(arm_code_arch(code)->code_rule(&site, &rule));
	assert_gives_caller(machine, &rule);
	assert_true(rule_from_prologue(&site, code->isa, &rule));
	assert_gives_caller(machine, &rule);
}

static void check_layout(const struct layout *layout, bool big_endian)
{
	unsigned offsets[COUNT_OF(layout->rows)], count = 0;
	struct arm_code code;

	arm_code_init(&code, layout->isa, big_endian);
	for (; layout->rows[count].encoding; count++)
		offsets[count] =
			arm_code_add(&code, layout->rows[count].encoding) - ARM_CODE_ADDRESS;
	for (unsigned i = 0; i < count; i++) {
		struct machine machine = {layout, &layout->rows[i], false};
		struct code_site site = arm_code_site(&code, offsets[i], true);
		bool is_after_call = i && layout->rows[i - 1].return_address == BOTH &&
				     layout->rows[i].return_address == ON_STACK;

		check_site(&code, &machine, offsets[i]);
		assert_int_equal(arm_code_arch(&code)->follows_call(&site) != NO_CALL,
				 is_after_call);
		machine.is_return = true;
		if (is_after_call)
			check_site(&code, &machine, offsets[i]);
	}
}

static void every_instruction_gives_the_caller(void **state)
{
	check_layout(*state, false);
	check_layout(*state, true);
}

#define LAYOUT_TEST(layout)                                                                        \
	{                                                                                          \
#layout, every_instruction_gives_the_caller, NULL, NULL, &(layout)                 \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		LAYOUT_TEST(apcs),	    LAYOUT_TEST(gcc_arm),	 LAYOUT_TEST(gcc_arm_leaf),
		LAYOUT_TEST(gcc_thumb),	    LAYOUT_TEST(clang_arm),	 LAYOUT_TEST(clang_thumb),
		LAYOUT_TEST(thumb_varargs), LAYOUT_TEST(gcc_a64_signed), LAYOUT_TEST(clang_a64),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
