/* Frames on 32-bit ARM whose return address the delivery of an exception has cost. */
#include "support/scene_script.h"

enum {
	START,
	GUARDED,
	RELAY,
	FAIL,
	CLEANUP,
	RESUME,
	LEAF,
	OTHER,
};

#define PUSH_R4_LR 0xe92d4010
#define POP_R4_PC 0xe8bd8010
#define BLX_R3 0xe12fff33
#define BX_LR 0xe12fff1e
#define BL(from, offset, to) (0xeb000000 | ((AT(to, 0) - AT(from, offset) - 8) >> 2 & 0xffffff))

#define IN_START AT(START, 4)
#define IN_GUARDED AT(GUARDED, 8)
#define IN_RELAY AT(RELAY, 8)
#define IN_LANDING_PAD AT(FAIL, 12)
#define IN_CLEANUP AT(CLEANUP, 16)
#define IN_RESUME AT(RESUME, 4)

/* What _Unwind_Resume has on the stack below its sp, lr and pc. */
#define REGISTERS 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
#define CALLERS 0, IN_RELAY, 0, IN_GUARDED, 0, IN_START

static struct scene *cleaning_scene(void)
{
	struct scene *scene = scene_create(&arch_arm, false);

	CODE(scene, START, "_start", BL(START, 0, GUARDED));
	CODE(scene, GUARDED, "guarded", PUSH_R4_LR, BL(GUARDED, 4, RELAY), POP_R4_PC);
	CODE(scene, RELAY, "relay", PUSH_R4_LR, BL(RELAY, 4, FAIL), POP_R4_PC);
	CODE(scene, FAIL, "fail", PUSH_R4_LR, BLX_R3, BL(FAIL, 8, CLEANUP), POP_R4_PC);
	CODE(scene, CLEANUP, "__cxa_end_cleanup", 0xe92d001e, BL(CLEANUP, 4, LEAF), 0xe8bd001e,
	     BL(CLEANUP, 12, RESUME));
	CODE(scene, RESUME, "_Unwind_Resume", BLX_R3, 0xe59de040, 0xe28dd048, BX_LR);
	CODE(scene, LEAF, "leaf", BX_LR);
	scene->registers.pc = AT(LEAF, 0);
	scene->registers.value[14] = IN_RESUME;
	return scene;
}

static void the_code_proves_both_lost_frames(void **state)
{
	AUTO(scene) *scene = cleaning_scene();

	(void)state;
	STACK(scene, REGISTERS, SP(88), IN_GUARDED, IN_GUARDED, CALLERS);
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 0), IN_RESUME, IN_CLEANUP, IN_LANDING_PAD,
		    IN_RELAY, IN_GUARDED, IN_START);
	STACK(scene, REGISTERS, SP(72), IN_CLEANUP, AT(FAIL, 8), CALLERS);
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 0), IN_RESUME, IN_CLEANUP, IN_LANDING_PAD,
		    IN_RELAY, IN_GUARDED, IN_START);
	scene->registers.value[14] = AT(CLEANUP, 8);
	STACK(scene, 0, 0, 0, 0, CALLERS);
	assert_walk(scene, STACK_COMPLETE, AT(LEAF, 0), AT(CLEANUP, 8), IN_LANDING_PAD, IN_RELAY,
		    IN_GUARDED, IN_START);
}

static void two_landing_pads_leave_the_place_unknown(void **state)
{
	AUTO(scene) *scene = cleaning_scene();

	(void)state;
	CODE(scene, FAIL, "fail", PUSH_R4_LR, BL(FAIL, 4, CLEANUP), BL(FAIL, 8, CLEANUP),
	     POP_R4_PC);
	STACK(scene, REGISTERS, SP(80), IN_RELAY, IN_RELAY, CALLERS);
	assert_walk(scene, STACK_OVERWRITTEN, AT(LEAF, 0), IN_RESUME);
}

/* `other` is the true caller, and its variables hold what relay() and fail() once left there. */
static void a_stale_return_address_is_not_believed(void **state)
{
	AUTO(scene) *scene = cleaning_scene();

	(void)state;
	CODE(scene, GUARDED, "guarded", PUSH_R4_LR, BLX_R3, POP_R4_PC);
	CODE(scene, OTHER, "other", PUSH_R4_LR, 0xe24dd008, BL(OTHER, 8, CLEANUP));
	STACK(scene, REGISTERS, SP(88), IN_GUARDED, IN_GUARDED, CALLERS);
	assert_walk(scene, STACK_OVERWRITTEN, AT(LEAF, 0), IN_RESUME);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_code_proves_both_lost_frames),
		cmocka_unit_test(two_landing_pads_leave_the_place_unknown),
		cmocka_unit_test(a_stale_return_address_is_not_believed),
	};

	return cmocka_run_group_tests(tests, NULL, free_stack);
}
