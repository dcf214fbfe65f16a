/* Frames that no compiler made, and registers that are not where the program is. */
#include "support/scene_script.h"

enum {
	START,
	OUTER,
	INNER,
	ODD,
	NEXT,
};

#define IN_START AT(START, 4)
#define IN_OUTER AT(OUTER, 8)
#define IN_INNER AT(INNER, 8)

#define PUSH_R4_LR 0xe92d4010
#define POP_R4_PC 0xe8bd8010
#define BLX_R3 0xe12fff33
#define BX_LR 0xe12fff1e
#define NOP 0xe1a00000

static struct scene *arm_scene(void)
{
	struct scene *scene = scene_create(&arch_arm, false);

	CODE(scene, START, "_start", BLX_R3);
	CODE(scene, OUTER, "outer", PUSH_R4_LR, BLX_R3, POP_R4_PC);
	CODE(scene, INNER, "inner", PUSH_R4_LR, BLX_R3, POP_R4_PC);
	return scene;
}

static void assembly_may_keep_sp_in_a_register(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	/* mov ip, sp; bic sp, sp, #63; nop; mov sp, ip */
	CODE(scene, ODD, "odd", PUSH_R4_LR, 0xe1a0c00d, 0xe3cdd03f, NOP, 0xe1a0d00c, POP_R4_PC);
	scene->registers.pc = AT(ODD, 12);
	scene->registers.value[12] = SP(8);
	STACK(scene, 0, IN_INNER, 0, IN_OUTER, 0, IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(ODD, 12), IN_OUTER, IN_START);
}

static void assembly_may_keep_sp_in_its_frame(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	/* bic sp, sp, #63; nop; ldr sp, [sp, #4] */
	CODE(scene, ODD, "odd", PUSH_R4_LR, 0xe3cdd03f, NOP, 0xe59dd004, POP_R4_PC);
	scene->registers.pc = AT(ODD, 8);
	STACK(scene, 0, SP(16), 0, IN_INNER, 0, IN_OUTER, 0, IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(ODD, 8), IN_OUTER, IN_START);
}

static void a_trapped_vpush_has_not_run(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	/* push {r4, lr}; nop; vpush {d8}; vpop {d8}; pop {r4, pc} */
	CODE(scene, ODD, "odd", 0xbf00b510, 0x8b02ed2d, 0x8b02ecbd, 0xbf00bd10);
	scene->is_thumb[ODD] = true;
	scene->sample.in_kernel = true;
	STACK(scene, 0, IN_INNER, 0, IN_OUTER, 0, IN_START);
	scene->registers.pc = AT(ODD, 6);
	assert_walk(scene, STACK_COMPLETE, AT(ODD, 4), IN_INNER, IN_OUTER, IN_START);

	/* Past its end, an interrupt looks the same, and here both readings reach the entry. */
	scene->registers.pc = AT(ODD, 8);
	assert_walk(scene, STACK_NO_RULE, AT(ODD, 8));
	STACK(scene, 0, 0, 0, IN_OUTER, 0, IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(ODD, 8), IN_OUTER, IN_START);
}

static void the_code_after_a_trampoline_is_not_one(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	CODE(scene, ODD, "odd", 0xe3a07077, 0xef000000, BX_LR); /* mov r7, #119; svc 0 */
	scene->registers.pc = AT(ODD, 8);
	scene->registers.value[14] = IN_START;
	/* A signal frame, whose last three words are sp, lr and the pc. */
	STACK(scene, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, SP(96), 0,
	      AT(OUTER, 4), 0, IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(ODD, 8), IN_START);
	scene->sample.in_kernel = true;
	assert_walk(scene, STACK_COMPLETE, AT(ODD, 4), AT(OUTER, 4), IN_START);
}

static void execve_has_no_user_part(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	scene->registers.pc = AT(INNER, 4);
	scene->sample.in_kernel = true;
	scene->sample.stack = (struct stack_copy){.requested = 8192};
	assert_walk(scene, STACK_PAGE_ABSENT, AT(INNER, 4));
	scene->registers.value[7] = 11;
	assert_int_equal(scene_walk(scene), STACK_NO_USER_PART);
	assert_int_equal(scene->frames.count, 0);

	/* Until the old program's memory goes, its chain is true. */
	STACK(scene, 0, IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(INNER, 4), IN_START);
}

static void a_return_to_0_under_the_arguments_is_the_start(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	scene->registers.pc = AT(INNER, 4);
	STACK(scene, 0, IN_OUTER, 0, 0, 7, 2, SP(0x100), SP(0x108), 0); /* musl */
	assert_walk(scene, STACK_COMPLETE, AT(INNER, 4), IN_OUTER);
	STACK(scene, 0, IN_OUTER, 0, 0, 7, 7, SP(28), SP(0x100), 0); /* uClibc */
	assert_walk(scene, STACK_COMPLETE, AT(INNER, 4), IN_OUTER);
	STACK(scene, 0, IN_OUTER, 0, 0, 7, 3, SP(0x100), SP(0x108), 0);
	assert_walk(scene, STACK_BAD_FRAME, AT(INNER, 4), IN_OUTER);
}

static void an_exception_overwrites_the_way_back(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	/* ldr lr, [sp, #64]; add sp, sp, #72 */
	CODE(scene, ODD, "_Unwind_RaiseException", BLX_R3, 0xe59de040, 0xe28dd048, BX_LR);
	CODE(scene, NEXT, "leaf", BX_LR);
	scene->registers.pc = AT(NEXT, 0);
	scene->registers.value[14] = AT(ODD, 4);
	STACK(scene, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, SP(72), IN_INNER, IN_INNER, 0,
	      IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(NEXT, 0), AT(ODD, 4), IN_INNER, IN_START);
	STACK(scene, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, SP(80), IN_OUTER, IN_OUTER, 0,
	      IN_START);
	assert_walk(scene, STACK_OVERWRITTEN, AT(NEXT, 0), AT(ODD, 4));
}

/* restore_core_regs, whose last instruction would return to a landing pad in outer(). */
static void the_way_into_a_catch_is_no_return(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	CODE(scene, ODD, "restore", 0xe2801034, 0xe8910038, 0xe92d0038, 0xe8900fff, 0xe89de000);
	scene->registers.pc = AT(ODD, 16);
	scene->registers.value[14] = IN_INNER;
	STACK(scene, SP(16), IN_OUTER, IN_OUTER, 0, 0, IN_START);
	assert_walk(scene, STACK_OVERWRITTEN, AT(ODD, 16));
}

static void a_shared_epilogue_of_libgcc_is_overwritten_too(void **state)
{
	AUTO(scene) *scene = scene_create(&arch_aarch64, false);

	(void)state;
	CODE(scene, START, "_start", 0xd63f0060);
	/* stp x29, x30; bl NEXT; cbz x0, +12; ldp x29, x30; ret; bl NEXT; bl INNER; b -16 */
	CODE(scene, ODD, "_Unwind_RaiseException", 0xa9bf7bfd, 0x9400000f, 0xb4000060, 0xa8c17bfd,
	     0xd65f03c0, 0x9400000b, 0x97ffffea, 0x17fffffc);
	CODE(scene, NEXT, "work", 0xd65f03c0);
	CODE(scene, INNER, "_Unwind_DebugHook", 0xd65f03c0);
	scene->sizes[INNER] = 4;
	scene->registers.pc = AT(ODD, 12);
	STACK(scene, 0, IN_START);
	assert_walk(scene, STACK_OVERWRITTEN, AT(ODD, 12));
}

static void a_handler_has_no_caller_until_the_kernel_sets_lr(void **state)
{
	static uint64_t words[600];
	AUTO(scene) *scene = scene_create(&arch_aarch64, false);

	(void)state;
	CODE(scene, START, "_start", 0xd63f0060); /* blr x3 */
	CODE(scene, ODD, "handler", 0xd65f03c0);  /* ret */
	scene->sample.in_kernel = true;
	scene->registers.pc = AT(ODD, 0);
	scene->registers.value[0] = 23;
	scene->registers.value[29] = SP(8 * 586);
	scene->registers.value[30] = IN_START;
	put_stack(scene, words, COUNT_OF(words));
	assert_walk(scene, STACK_COMPLETE, AT(ODD, 0), IN_START);
	words[587] = IN_START;
	put_stack(scene, words, COUNT_OF(words));
	assert_walk(scene, STACK_BAD_FRAME, AT(ODD, 0));
}

/* Each body takes 16 bytes off the stack and returns. The nameless function has no prologue. */
static void newer_aarch64_forms_keep_the_frame(void **state)
{
	static const uint32_t bodies[][3] = {
		{0x910043ff, 0xd503201f, 0x5500003f}, /* add sp, sp, #16; nop; retaasppc */
		{0x910043ff, 0xdac117fe, 0xd65f03c0}, /* add; autib x30, sp; ret */
		{0x910043ff, 0xdac107fe, 0xd65f0fff}, /* add; pacib x30, sp; retab */
		{0xd92017ff, 0xd503201f, 0xd65f03c0}, /* stg sp, [sp], #16 */
		{0x6880ffff, 0xd503201f, 0xd65f03c0}, /* stgp xzr, xzr, [sp], #16 */
		{0x918103ff, 0xd503201f, 0xd65f03c0}, /* addg sp, sp, #16, #0 */
		{0x74010020, 0x910043ff, 0xd65f03c0}, /* cbgt w0, w1, .+4; add */
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(bodies); i++) {
		AUTO(scene) *scene = scene_create(&arch_aarch64, false);

		CODE(scene, START, "_start", 0xd63f0060); /* blr x3 */
		/* stp x29, x30, [sp, #-16]!; blr x3; ldp x29, x30, [sp], #16; ret */
		CODE(scene, OUTER, "outer", 0xa9bf7bfd, 0xd63f0060, 0xa8c17bfd, 0xd65f03c0);
		CODE(scene, 10, NULL, bodies[i][0], bodies[i][1], bodies[i][2]);
		scene->registers.pc = AT(10, 0);
		scene->registers.value[30] = IN_OUTER;
		STACK(scene, 0, 0, 0, IN_START);
		assert_walk(scene, STACK_COMPLETE, AT(10, 0), IN_OUTER, IN_START);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(assembly_may_keep_sp_in_a_register),
		cmocka_unit_test(assembly_may_keep_sp_in_its_frame),
		cmocka_unit_test(a_trapped_vpush_has_not_run),
		cmocka_unit_test(the_code_after_a_trampoline_is_not_one),
		cmocka_unit_test(execve_has_no_user_part),
		cmocka_unit_test(a_return_to_0_under_the_arguments_is_the_start),
		cmocka_unit_test(an_exception_overwrites_the_way_back),
		cmocka_unit_test(the_way_into_a_catch_is_no_return),
		cmocka_unit_test(a_shared_epilogue_of_libgcc_is_overwritten_too),
		cmocka_unit_test(a_handler_has_no_caller_until_the_kernel_sets_lr),
		cmocka_unit_test(newer_aarch64_forms_keep_the_frame),
	};

	return cmocka_run_group_tests(tests, NULL, free_stack);
}
