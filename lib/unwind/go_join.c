/*
 * From the stack on which Go's runtime works to that of the goroutine that it works for. The
 * registers that the runtime saved are believed only if they lead to a call of that very switch.
 */
#include "lib/unwind/calls.h"

/* What a switch itself takes of the thread's own stack. */
#define LARGEST_SWITCH_FRAME 128

static bool is_call_of(struct walk *walk, const struct frame_site *place, const char *name)
{
	struct code_function callee;

	return walk_find_callee(walk, &place->key, &callee) && function_is_named(&callee, name);
}

/* The runtime saves a pc in systemstack_switch(), whose frame is like the switch's own. */
static bool find_caller_of_switch(struct walk *walk, const char *name, struct caller *caller)
{
	struct code_function saved;

	return walk_locate(walk, walk->goroutine->pc, MODE_UNKNOWN, false, &walk->place) &&
	       walk_own_function(walk, &saved) &&
	       function_is_named(&saved, "runtime.systemstack_switch") &&
	       walk->place.step->kind == STEP_RULE &&
	       !walk_find_caller(walk, walk->place.step, caller) &&
	       is_call_of(walk, &caller->place, name);
}

static bool join_after_switch(struct walk *walk, const char *name)
{
	struct caller caller;

	if (!find_caller_of_switch(walk, name, &caller))
		return false;
	walk_restore_registers(walk, &caller);
	return walk_add_frame(walk, &caller.place);
}

/* A function calls morestack() before it has a frame, so its return address is still in lr. */
static bool join_after_morestack(struct walk *walk)
{
	const struct goroutine *goroutine = walk->goroutine;
	struct frame_site growing, caller;
	uint64_t *pc = &walk->registers.pc;

	if (!walk_locate_return(walk, goroutine->pc, &growing, pc) ||
	    !(is_call_of(walk, &growing, "runtime.morestack") ||
	      is_call_of(walk, &growing, "runtime.morestack_noctxt")))
		return false;
	if (walk->arch->lr == NO_REGISTER)
		return walk_add_frame(walk, &growing);
	for (size_t i = 0; i < GOROUTINE_LR_PLACES; i++)
		if (walk_locate_return(walk, goroutine->lr[i], &caller, pc))
			return walk_add_frame(walk, &growing) && walk_add_frame(walk, &caller);
	return false;
}

/* A switch that finds itself on the thread's own stack stays where it is, further down. */
static bool has_switched(const struct walk *walk)
{
	uint64_t depth = walk->goroutine->system_sp - walk->registers.value[walk->arch->sp];

	return depth <= (walk->place.key.is_return ? LARGEST_SWITCH_FRAME : 0);
}

bool walk_join_goroutine(struct walk *walk)
{
	const struct goroutine *goroutine = walk->goroutine;
	struct walk joined = *walk;
	struct code_function own;

	if (!goroutine || !goroutine->is_running || !has_switched(walk) ||
	    !walk_own_function(walk, &own) || !own.symbol->name ||
	    walk->frames->count + 2 > walk->max_frames)
		return false;
	joined.registers.known = 1U << walk->arch->sp;
	joined.registers.value[walk->arch->sp] = goroutine->sp;
	joined.sp_is_bound = false;
	joined.left_the_stack = true;
	if (!(function_is_named(&own, "runtime.morestack")
		      ? join_after_morestack(&joined)
		      : join_after_switch(&joined, own.symbol->name)))
		return false;
	*walk = joined;
	return true;
}

bool walk_is_go_scheduler(const struct walk *walk)
{
	struct code_function own, inner;

	return walk_own_function(walk, &own) && function_is_named(&own, "runtime.morestack") &&
	       walk_inner_function(walk, 2, &inner) &&
	       (function_is_named(&inner, "runtime.gopreempt_m") ||
		function_is_named(&inner, "runtime.goschedImpl") ||
		function_is_named(&inner, "runtime.preemptPark"));
}
