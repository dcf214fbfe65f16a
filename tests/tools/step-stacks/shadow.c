#include "shadow.h"

#include <string.h>

#define ARM_VECTORS 0xffff0000 /* the kernel's page of atomics for ARMv5, which is read-only */
#define NEAR_JUMP 256

static void enter(struct shadow *shadow, const struct target *target)
{
	struct activation call;

	call.return_address = target_return_address(target, &call.sp);
	call.is_thumb = target->arch == ARCH_ARM && (call.return_address & 1);
	call.return_address -= call.is_thumb;
	array_push(&shadow->calls, call);
}

static bool is_at(const struct target *target, const struct activation *call)
{
	return target->now.pc == call->return_address && target->now.sp >= call->sp;
}

/* i386's vfork and signal trampolines pop a word or two while they are still running. */
static bool is_above(const struct target *target, const struct activation *call)
{
	return target->now.sp > call->sp + 8;
}

/* An exception's handler is entered from afar, with the sp of a call that is still open. */
static bool is_at_handler(const struct shadow *shadow, const struct target *target,
			  const struct snapshot *before)
{
	if (target->now.pc - before->pc + NEAR_JUMP < 2 * NEAR_JUMP)
		return false;
	array_for_each(call, &shadow->calls)
		if (call->sp == target->now.sp)
			return true;
	return false;
}

static enum progress leave(struct shadow *shadow, const struct target *target,
			   const struct snapshot *before)
{
	const struct snapshot *now = &target->now;
	size_t depth = shadow->calls.count;

	if (depth && is_at(target, array_last(&shadow->calls))) {
		shadow->calls.count--;
		map_set(&shadow->return_sites, now->pc, 1);
		return CHANGED_FRAME;
	}
	if (depth && is_above(target, array_last(&shadow->calls)))
		shadow->is_in_long_jump = true;
	if (!shadow->is_in_long_jump)
		return WENT_ON;
	/* It ends where setjmp() once returned to, or at a handler. */
	if (map_get(&shadow->return_sites, now->pc) || is_at_handler(shadow, target, before)) {
		shadow->is_in_long_jump = false;
		while (shadow->calls.count && array_last(&shadow->calls)->sp <= now->sp)
			shadow->calls.count--;
	}
	return JUMPED_OUT;
}

/* Go resumes a goroutine by a jump to where one of its open calls returns. */
static enum progress leave_by_address(struct shadow *shadow, const struct target *target)
{
	for (size_t depth = shadow->calls.count; depth--;) {
		if (shadow->calls.items[depth].return_address == target->now.pc) {
			shadow->calls.count = depth;
			return CHANGED_FRAME;
		}
	}
	return WENT_ON;
}

static void note_backward_jump(struct shadow *shadow, const struct target *target,
			       const struct snapshot *before)
{
	uint64_t exit = target_after_branch(target, before);

	if (exit)
		shadow->stale.loop_exit = (struct activation){exit, before->sp, before->is_thumb};
	/* Stepping makes every store-exclusive fail, so such a loop never gets anywhere. */
	if (!memcmp(before->raw, shadow->stale.last_turn.raw, sizeof(before->raw)))
		shadow->stale.is_stuck = true;
	shadow->stale.last_turn = *before;
}

static void start_afresh(struct shadow *shadow)
{
	memset(&shadow->stale, 0, sizeof(shadow->stale));
	shadow->stale.floor = shadow->calls.count;
}

static void note_staleness(struct shadow *shadow, const struct target *target,
			   const struct snapshot *before, enum progress progress)
{
	size_t depth = shadow->calls.count;
	uint64_t key = target->now.pc ^ (uint64_t)depth << 48;

	if (!map_get(&shadow->seen, key)) {
		map_set(&shadow->seen, key, 1);
		start_afresh(shadow);
		return;
	}
	shadow->stale.steps++;
	/* Go is stepped throughout, so only the innermost loop can be one to run past. */
	if (depth < shadow->stale.floor ||
	    (shadow->changes_stacks && depth > shadow->stale.floor)) {
		shadow->stale.floor = depth;
		shadow->stale.loop_exit.return_address = 0;
	}
	if (progress == WENT_ON && depth == shadow->stale.floor && target->now.pc < before->pc)
		note_backward_jump(shadow, target, before);
}

static enum progress step(struct shadow *shadow, struct target *target)
{
	struct snapshot before = target->now;
	bool delivers_signal = target->signal;
	enum progress progress = CHANGED_FRAME;

	target_step(target);
	if (target->has_ended)
		return progress;
	if (delivers_signal && target->now.sp != before.sp) {
		array_push(&shadow->calls,
			   (struct activation){before.pc, before.sp, before.is_thumb});
		enter(shadow, target);
	} else if (target_has_called(target, &before)) {
		enter(shadow, target);
	} else if (shadow->changes_stacks) {
		progress = leave_by_address(shadow, target);
	} else {
		progress = leave(shadow, target, &before);
	}
	note_staleness(shadow, target, &before, progress);
	return progress;
}

static void break_at(struct target *target, const struct activation *place)
{
	if (target->arch == ARCH_ARM && place->return_address >= ARM_VECTORS)
		return;
	array_for_each(breakpoint, &target->breakpoints) {
		if (breakpoint->address == place->return_address)
			return;
	}
	array_push(&target->breakpoints, (struct breakpoint){.address = place->return_address,
							     .is_thumb = place->is_thumb});
}

static bool is_exactly_at(const struct target *target, const struct activation *place)
{
	return target->now.pc == place->return_address && target->now.sp == place->sp;
}

/* False if the target is in a deeper call of the same code. */
static bool has_caught_up(struct shadow *shadow, const struct target *target)
{
	for (size_t i = 0; i < shadow->calls.count; i++) {
		if (is_exactly_at(target, &shadow->calls.items[i])) {
			shadow->calls.count = i;
			map_set(&shadow->return_sites, target->now.pc, 1);
			return true;
		}
	}
	return is_exactly_at(target, &shadow->stale.loop_exit);
}

/* To the end of the loop that has been repeating, or else of its function. */
static void run_freely(struct shadow *shadow, struct target *target)
{
	shadow->calls.count = shadow->stale.floor;
	target->breakpoints.count = 0;
	array_for_each(call, &shadow->calls)
		break_at(target, call);
	if (shadow->stale.loop_exit.return_address)
		break_at(target, &shadow->stale.loop_exit);
	while (!target->has_ended && !has_caught_up(shadow, target)) {
		target_step(target);
		if (!target->has_ended && !has_caught_up(shadow, target))
			target_run(target);
		else
			break;
	}
	start_afresh(shadow);
}

void shadow_finish_call(struct shadow *shadow, struct target *target)
{
	start_afresh(shadow);
	run_freely(shadow, target);
}

enum progress shadow_advance(struct shadow *shadow, struct target *target)
{
	/* The rest of a function is more to lose than the rest of a loop. */
	unsigned patience = shadow->patience * (shadow->stale.loop_exit.return_address ? 1 : 12);

	if (shadow->changes_stacks && !shadow->is_in_vdso && !shadow->stale.is_stuck)
		return step(shadow, target);
	if (shadow->is_in_long_jump || (shadow->stale.steps < patience && !shadow->stale.is_stuck))
		return step(shadow, target);
	run_freely(shadow, target);
	return CHANGED_FRAME;
}

void shadow_free(struct shadow *shadow)
{
	array_free(&shadow->calls);
	map_free(&shadow->return_sites, NULL);
	map_free(&shadow->seen, NULL);
}
