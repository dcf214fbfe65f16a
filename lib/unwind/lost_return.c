/*
 * The caller of a frame whose return address an exception has cost, on 32-bit ARM. The stack above
 * it is intact. A return address there names the function that it called; if that has just one
 * call of the frame's own, and leads from this sp back to its callers, it is known to the byte.
 */
#include "lib/unwind/calls.h"

/* Landing pads call this, and it goes on to _Unwind_Resume(). */
#define END_OF_CLEANUP "__cxa_end_cleanup"

#define LONGEST_SEARCH 4096

/* Leaves the outermost frame, if its caller is seen to have called it. */
static bool leave_by_proved_call(struct walk *trial)
{
	const struct step *step =
		walk_step_without_unknown_fp(trial, trial->place.step, trial->place.key.mode);
	struct code_function own, callee;
	struct caller caller;

	if (step->kind != STEP_RULE || !walk_own_function(trial, &own) ||
	    walk_find_caller(trial, step, &caller) ||
	    !walk_find_callee(trial, &caller.place.key, &callee) ||
	    !is_same_function(&callee, &own))
		return false;
	walk_restore_registers(trial, &caller);
	trial->place = caller.place;
	return true;
}

/*
 * What earlier calls left in a frame can look the same for a call or so. So calls are proved up to
 * the frame that libgcc has come to, or for one more if it has not yet left this one.
 */
static bool is_borne_out(const struct walk *walk, const struct caller *caller, bool is_throw)
{
	struct walk trial = *walk;
	const uint64_t *sp = &trial.registers.value[walk->arch->sp];

	walk_restore_registers(&trial, caller);
	trial.place = caller->place;
	if (!leave_by_proved_call(&trial))
		return false;
	/* A throw can pass any number of frames at once, and starts in one without variables. */
	if (is_throw)
		return true;
	if (*sp > walk->unwound_sp)
		return leave_by_proved_call(&trial);
	while (*sp < walk->unwound_sp)
		if (!leave_by_proved_call(&trial))
			return false;
	return true;
}

/* In some versions the end of a cleanup calls, and so has a frame; in others it jumps. */
static void put_in_end_of_cleanup(struct walk *walk, const struct code_function *own,
				  struct caller *caller)
{
	struct code_function called;
	struct frame_site between;

	if (walk_find_callee(walk, &caller->place.key, &called) &&
	    !is_same_function(&called, own) &&
	    walk_find_only_call(walk, &called, own, NULL, &between))
		caller->place = between;
}

static uint64_t run_time_address(const struct walk *walk, const struct step_key *key)
{
	array_for_each(mapping, walk->space)
		if (mapping->module == key->module && mapping->executable)
			return key->address + mapping->bias;
	return 0;
}

bool walk_is_own_return(struct walk *walk, uint64_t saved, struct caller *caller)
{
	struct code_function own, called;

	return walk_own_function(walk, &own) &&
	       walk_locate_return(walk, saved, &caller->place, &caller->pc) &&
	       walk_find_callee(walk, &caller->place.key, &called) &&
	       (is_same_function(&called, &own) || function_is_named(&called, END_OF_CLEANUP));
}

bool walk_find_lost_return(struct walk *walk, struct caller *caller)
{
	struct code_function own, candidate;
	struct frame_site place;
	uint64_t saved, pc;

	if (!walk_own_function(walk, &own))
		return false;

	bool is_throw = function_is_named(&own, "_Unwind_RaiseException");

	for (uint64_t slot = caller->sp;
	     slot < caller->sp + LONGEST_SEARCH && walk_read(walk, slot, 4, &saved); slot += 4) {
		if (walk_locate_return(walk, saved, &place, &pc) &&
		    walk_find_callee(walk, &place.key, &candidate) &&
		    walk_find_only_call(walk, &candidate, &own, is_throw ? NULL : END_OF_CLEANUP,
					&caller->place) &&
		    is_borne_out(walk, caller, is_throw)) {
			put_in_end_of_cleanup(walk, &own, caller);
			caller->pc = run_time_address(walk, &caller->place.key);
			return true;
		}
	}
	return false;
}
