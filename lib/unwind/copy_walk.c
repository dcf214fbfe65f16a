/* From frame to frame through the copy, and past its end. */
#include "lib/unwind/walk.h"

/* Only the system call's result, in register 0 everywhere, tells it from its parent. */
static bool is_new_thread(const struct walk *walk, const struct step *step)
{
	/* Before the call, that register holds a non-zero argument on ARM, but anything on x86. */
	bool has_result = walk->sample->in_kernel || walk->arch->lr != NO_REGISTER;

	return step->is_in_clone && has_result && register_is_known(&walk->registers, 0) &&
	       !walk->registers.value[0];
}

/* CFI in hand-written assembly often leaves out the pushes; the instructions do not. */
static enum stack_end find_caller_as(struct walk *walk, const struct step *step,
				     enum code_mode mode, struct caller *caller)
{
	if (is_new_thread(walk, step))
		return STACK_COMPLETE;
	switch (step->kind) {
	case STEP_RULE:
		break;
	case STEP_FIRST_FRAME:
		return STACK_COMPLETE;
	case STEP_JIT:
		return walk_find_jit_caller(walk, caller);
	case STEP_UNWIND_CONTEXT:
		return walk_leave_unwind_context(walk, step, caller);
	case STEP_NO_FILE:
		return STACK_NO_FILE;
	default:
		return STACK_NO_RULE;
	}

	step = walk_step_without_unknown_fp(walk, step, mode);

	enum stack_end end = walk_find_caller(walk, step, caller);

	if (!step->is_from_cfi || !is_refuted(end))
		return end;
	step = walk_step_as(walk, &walk->place, mode, true);
	return step->kind == STEP_RULE && !walk_find_caller(walk, step, caller) ? STACK_GOES_ON
										: end;
}

/* A sample does not say whether it is in ARM or in Thumb code. */
static enum stack_end find_caller_in_either_mode(struct walk *walk, struct caller *caller)
{
	const struct frame_site *place = &walk->place;
	struct caller as_thumb;
	enum stack_end arm =
		find_caller_as(walk, walk_step_as(walk, place, MODE_ARM, false), MODE_ARM, caller);
	enum stack_end thumb = find_caller_as(walk, walk_step_as(walk, place, MODE_THUMB, false),
					      MODE_THUMB, &as_thumb);

	return walk_choose_mode(arm, caller, thumb, &as_thumb);
}

static void note_sp(struct walk *walk)
{
	if (!walk->sp_is_bound)
		array_last(walk->frames)->sp = walk->registers.value[walk->arch->sp];
}

static enum stack_end walk_copy(struct walk *walk)
{
	for (;;) {
		if (walk->place.step->is_plain)
			walk_plain_frames(walk);

		const struct frame_site *place = &walk->place;
		struct caller caller;
		enum stack_end end =
			place->step->kind == STEP_EITHER_MODE
				? find_caller_in_either_mode(walk, &caller)
				: find_caller_as(walk, place->step, place->key.mode, &caller);

		if (end && place->step->cut_reason == STACK_GO_SWITCH) {
			if (walk_is_go_scheduler(walk))
				return STACK_COMPLETE;
			walk->frames->left_goroutine = true;
			if (walk_join_goroutine(walk))
				continue;
		}
		if (is_refuted(end) && place->step->may_be_in_lua_frame &&
		    !walk_leave_lua_frame(walk, &caller))
			end = STACK_GOES_ON;
		if (end != STACK_GOES_ON)
			return end;
		walk_restore_registers(walk, &caller);
		if (!walk_add_frame(walk, &caller.place))
			return STACK_DEPTH_LIMIT;
		note_sp(walk);
	}
}

enum stack_end walk_from_site(struct walk *walk, const struct frame_site *first)
{
	struct registers sampled = walk->registers;

	if (walk_add_frame(walk, first))
		note_sp(walk);

	enum stack_end end = walk_copy(walk);

	if (end == STACK_COMPLETE || end == STACK_DEPTH_LIMIT)
		return end;
	if (walk->place.step->cut_reason)
		end = walk->place.step->cut_reason;
	else if (walk->left_the_stack && walk->place.step->is_go)
		end = STACK_GO_SWITCH;
	walk->frames->left_goroutine |= end == STACK_GO_SWITCH;

	bool is_beyond_copy = stack_end_needs_read(end) || end == STACK_GO_SWITCH;

	walk->frames->took_kernel_chain = is_beyond_copy && walk_continue_by_chain(walk, &sampled);
	if (walk->frames->took_kernel_chain)
		return STACK_COMPLETE;
	if (!walk->cache->uses_tables && walk->reached_start_up && !walk->has_gap)
		return STACK_COMPLETE;
	return is_beyond_copy && walk->frames->count == walk->max_frames ? STACK_DEPTH_LIMIT : end;
}
