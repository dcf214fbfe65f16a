/* The walk's own decisions, in situations that sampling on a host does not bring about. */
#include "support/scene_script.h"

enum {
	START,
	OUTER,
	INNER,
	LEAF,
	OTHER,
	NAMELESS = 10
};

/* Where each of them returns to. OUTER and INNER have frame records. */
#define IN_START AT(START, 4)
#define IN_OUTER AT(OUTER, 12)
#define IN_INNER AT(INNER, 12)

static struct scene *aarch64_scene(bool big_endian)
{
	struct scene *scene = scene_create(&arch_aarch64, big_endian);

	CODE(scene, START, "_start", 0xd63f0060); /* blr x3 */
	/* stp x29, x30, [sp, #-16]!; mov x29, sp; blr x3; ldp x29, x30, [sp], #16; ret */
	CODE(scene, OUTER, "outer", 0xa9bf7bfd, 0x910003fd, 0xd63f0060, 0xa8c17bfd, 0xd65f03c0);
	CODE(scene, INNER, "inner", 0xa9bf7bfd, 0x910003fd, 0xd63f0060, 0xa8c17bfd, 0xd65f03c0);
	CODE(scene, LEAF, "leaf", 0xd65f03c0);
	/* The same as inner, but x29 stays as it was. */
	CODE(scene, OTHER, "other", 0xa9bf7bfd, 0xd503201f, 0xd63f0060, 0xa8c17bfd, 0xd65f03c0);
	scene->registers.pc = AT(LEAF, 0);
	scene->registers.value[30] = IN_INNER;
	scene->registers.value[29] = SP(0);
	STACK(scene, SP(16), IN_OUTER, 0, IN_START);
	return scene;
}

static void both_byte_orders_reach_the_entry(void **state)
{
	(void)state;
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		AUTO(scene) *scene = aarch64_scene(big_endian);

		assert_walk(scene, STACK_COMPLETE, AT(LEAF, 0), IN_INNER, IN_OUTER, IN_START);
	}
}

static void a_signature_may_start_at_bit_39(void **state)
{
	AUTO(scene) *scene = aarch64_scene(false);

	(void)state;
	STACK(scene, SP(16), IN_OUTER | 0x007f7f8000000000, 0, IN_START | 0x0023000000000000);
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 0), IN_INNER, IN_OUTER, IN_START);
}

static void a_return_address_must_follow_a_call(void **state)
{
	static const uint64_t others[] = {0, SP(16), AT(OUTER, 8), AT(START, 0)};
	AUTO(scene) *scene = aarch64_scene(false);

	(void)state;
	for (size_t i = 0; i < COUNT_OF(others); i++) {
		STACK(scene, SP(16), others[i], 0, IN_START);
		assert_walk(scene, STACK_BAD_FRAME, AT(LEAF, 0), IN_INNER);
	}
}

static void each_end_has_its_reason(void **state)
{
	AUTO(scene) *scene = aarch64_scene(false);

	(void)state;
	scene->run.max_stack = 4;
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 0), IN_INNER, IN_OUTER, IN_START);
	STACK(scene, SP(16), IN_OUTER, SP(32), IN_OUTER, 0, IN_START);
	assert_walk(scene, STACK_DEPTH_LIMIT, AT(LEAF, 0), IN_INNER, IN_OUTER, IN_OUTER);
	STACK(scene, SP(16), SCENE_ABSENT_FILE + 8);
	assert_walk(scene, STACK_NO_FILE, AT(LEAF, 0), IN_INNER, SCENE_ABSENT_FILE + 8);
	STACK(scene, SP(16), IN_OUTER, 0);
	assert_walk(scene, STACK_COPY_ENDED, AT(LEAF, 0), IN_INNER, IN_OUTER);
	scene->sample.stack.requested = 8192;
	assert_walk(scene, STACK_PAGE_ABSENT, AT(LEAF, 0), IN_INNER, IN_OUTER);
	scene->sample.stack = (struct stack_copy){0};
	assert_walk(scene, STACK_NO_REGISTERS, AT(LEAF, 0));
	scene->sample.stack_dropped = true;
	assert_walk(scene, STACK_DROPPED, AT(LEAF, 0));
}

static void the_kernels_chain_continues_only_where_it_agrees(void **state)
{
	AUTO(scene) *scene = aarch64_scene(false);

	(void)state;
	STACK(scene, SP(16), IN_OUTER);
	CHAIN(scene, AT(LEAF, 0), IN_OUTER, IN_INNER, IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 0), IN_INNER, IN_OUTER, IN_INNER, IN_START);
	CHAIN(scene, AT(LEAF, 0), IN_INNER, IN_INNER, IN_START);
	assert_walk(scene, STACK_COPY_ENDED, AT(LEAF, 0), IN_INNER, IN_OUTER);
	/* The entry after a function without a record is its caller's caller. */
	CHAIN(scene, AT(LEAF, 0), IN_OUTER, AT(OTHER, 12), IN_START);
	assert_walk(scene, STACK_COPY_ENDED, AT(LEAF, 0), IN_INNER, IN_OUTER, AT(OTHER, 12));
}

static void a_chain_alone_needs_lr_for_a_leafs_caller(void **state)
{
	AUTO(scene) *scene = aarch64_scene(false);

	(void)state;
	scene->sample.stack = (struct stack_copy){0};
	CHAIN(scene, AT(LEAF, 0), IN_OUTER, IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 0), IN_INNER, IN_OUTER, IN_START);
	scene->registers.known = 0;
	assert_walk(scene, STACK_CALLER_SKIPPED, AT(LEAF, 0), 0, IN_OUTER, IN_START);
}

/* The record of generated code does not say where the frame around it ends. */
static void a_record_places_the_frame_above_generated_code(void **state)
{
	AUTO(scene) *scene = aarch64_scene(false);

	(void)state;
	scene->registers.pc = SCENE_JIT;
	scene->registers.value[30] = SCENE_JIT + 4;
	STACK(scene, SP(32), IN_OUTER, 0, IN_INNER, 0, IN_START);
	assert_walk(scene, STACK_COMPLETE, SCENE_JIT, IN_OUTER, IN_START);
}

static void the_kernels_chain_through_unread_generated_code_is_marked(void **state)
{
	AUTO(scene) *scene = aarch64_scene(false);

	(void)state;
	scene->registers.known = 0;
	scene->registers.pc = SCENE_JIT;
	CHAIN(scene, SCENE_JIT, IN_OUTER, IN_START);
	assert_walk(scene, STACK_CALLER_SKIPPED, SCENE_JIT, IN_OUTER, IN_START);
	scene->registers.pc = SCENE_JIT + 8;
	assert_walk(scene, STACK_CALLER_SKIPPED, SCENE_JIT + 8, 0, IN_START);
}

static void a_new_thread_has_not_its_parents_caller(void **state)
{
	AUTO(scene) *scene = aarch64_scene(false);

	(void)state;
	/* svc; cbz x0, 1f; ret; 1: mov x29, #0; blr x10; mov x8, #93; svc */
	CODE(scene, LEAF, "clone", 0xd4000001, 0xb4000040, 0xd65f03c0, 0xd280001d, 0xd63f0140,
	     0xd2800ba8, 0xd4000001);
	scene->registers.pc = AT(LEAF, 4);
	scene->sample.in_kernel = true;
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 4));
	scene->registers.value[0] = 1234;
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 4), IN_INNER, IN_OUTER, IN_START);
}

static struct scene *arm_scene(void)
{
	struct scene *scene = scene_create(&arch_arm, false);

	CODE(scene, START, "_start", 0xe12fff33); /* blx r3 */
	/* push {fp, lr}; add fp, sp, #4; blx r3; pop {fp, pc} */
	CODE(scene, OUTER, "outer", 0xe92d4800, 0xe28db004, 0xe12fff33, 0xe8bd8800);
	/* mov ip, sp; push {fp, ip, lr, pc}; sub fp, ip, #4; blx r3; ldm sp, {fp, sp, pc} */
	CODE(scene, OTHER, "apcs", 0xe1a0c00d, 0xe92dd800, 0xe24cb004, 0xe12fff33, 0xe89da800);
	return scene;
}

static void a_kernel_helper_is_a_leaf(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	scene->registers.pc = SCENE_VECTORS + 0xfc4;
	scene->registers.value[14] = IN_OUTER;
	STACK(scene, 0, IN_START);
	assert_walk(scene, STACK_COMPLETE, SCENE_VECTORS + 0xfc4, IN_OUTER, IN_START);
}

/* A helper that returns by pop {pc} leaves lr pointing into itself. */
static void a_stale_lr_is_not_the_caller_of_generated_code(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	/* As outer, with bl for blx. */
	CODE(scene, INNER, "helper", 0xe92d4800, 0xe28db004, 0xeb000000, 0xe8bd8800);
	scene->registers.pc = SCENE_JIT;
	scene->registers.value[14] = IN_INNER;
	STACK(scene, 0, IN_START);
	assert_walk(scene, STACK_BAD_FRAME, SCENE_JIT);
	scene->registers.value[14] = IN_OUTER;
	assert_walk(scene, STACK_BAD_FRAME, SCENE_JIT);
}

static void the_32_bit_kernels_chain_holds_only_for_apcs(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	scene->registers.known = 0;
	CHAIN(scene, AT(OTHER, 12), AT(OTHER, 16), IN_START);
	assert_walk(scene, STACK_COMPLETE, AT(OTHER, 12), AT(OTHER, 16), IN_START);
	CHAIN(scene, AT(OTHER, 12), IN_OUTER, IN_START);
	assert_walk(scene, STACK_CALLER_SKIPPED, AT(OTHER, 12), IN_OUTER);
}

static void two_readings_that_differ_give_no_caller(void **state)
{
	AUTO(scene) *scene = arm_scene();

	(void)state;
	/* Both modes fit. As Thumb: bx lr. As ARM: ldr r4, [r0, #1904]; pop {fp, pc} */
	memset(&scene->text[NAMELESS * SCENE_SLOT], 0xe0, 4 * SCENE_SLOT);
	CODE(scene, NAMELESS, NULL, 0xe5904770, 0xe8bd8800);
	scene->registers.pc = AT(NAMELESS, 0);
	scene->registers.value[14] = IN_OUTER;
	STACK(scene, 0, IN_START);
	assert_walk(scene, STACK_NO_RULE, AT(NAMELESS, 0));
	scene->registers.value[14] = 7;
	assert_walk(scene, STACK_COMPLETE, AT(NAMELESS, 0), IN_START);
}

static void random_scenes_stay_in_the_copy_and_end(void **state)
{
	uint64_t seed = 20;

	(void)state;
	for (unsigned arch = 0; arch < ARCH_COUNT - 1; arch++) {
		unsigned deep_walks = 0;

		for (unsigned round = 0; round < 1500; round++) {
			uint8_t bytes[800];

			for (size_t i = 0; i < sizeof(bytes); i++)
				bytes[i] = random_below(&seed, 256);
			bytes[0] = (bytes[0] & ~3) | arch;
			deep_walks += scene_improvise(bytes, sizeof(bytes)) >= 3;
		}
		assert_in_range(deep_walks, 30, 1500);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(both_byte_orders_reach_the_entry),
		cmocka_unit_test(a_signature_may_start_at_bit_39),
		cmocka_unit_test(a_return_address_must_follow_a_call),
		cmocka_unit_test(each_end_has_its_reason),
		cmocka_unit_test(the_kernels_chain_continues_only_where_it_agrees),
		cmocka_unit_test(a_chain_alone_needs_lr_for_a_leafs_caller),
		cmocka_unit_test(a_record_places_the_frame_above_generated_code),
		cmocka_unit_test(the_kernels_chain_through_unread_generated_code_is_marked),
		cmocka_unit_test(a_new_thread_has_not_its_parents_caller),
		cmocka_unit_test(a_kernel_helper_is_a_leaf),
		cmocka_unit_test(a_stale_lr_is_not_the_caller_of_generated_code),
		cmocka_unit_test(the_32_bit_kernels_chain_holds_only_for_apcs),
		cmocka_unit_test(two_readings_that_differ_give_no_caller),
		cmocka_unit_test(random_scenes_stay_in_the_copy_and_end),
	};

	return cmocka_run_group_tests(tests, NULL, free_stack);
}
