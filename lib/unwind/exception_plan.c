/*
 * libgcc delivers an exception by writing the handler's registers over its own saved ones, and
 * returning. From then on its unwind tables lead to frames that are not its callers.
 */
#include "lib/unwind/step.h"
#include "model/stack.h"

/* _Unwind_DebugHook is empty, and at most a landing pad, a no-op and a return. */
#define DEBUG_HOOK_SIZE 12

/* The name also covers the last instructions, where the tables show nothing saved. */
static bool delivers_exceptions(const struct symbol *function, const struct frame_rule *rule)
{
	const char *name = function->name;

	return rule->saves_result || (name && (!strcmp(name, "_Unwind_RaiseException") ||
					       !strcmp(name, "_Unwind_Resume")));
}

static bool is_debug_hook(struct object *object, uint64_t elf_vaddr)
{
	const struct symbol *function = object_find_function(object, elf_vaddr);

	return function && function->address == elf_vaddr && function->size <= DEBUG_HOOK_SIZE &&
	       !(function->name && strchr(function->name, '@'));
}

/* The epilogue can come first in the code, shared with the return that finds no handler. */
static bool is_leaving(const struct arch *arch, const struct code_site *site)
{
	return !site->is_return && arch->is_near_frame_change && arch->is_near_frame_change(site);
}

/* The writing is done by the call before the one that tells a debugger. */
static bool has_begun_to_overwrite(const struct arch *arch, const struct code_site *site,
				   struct object *object)
{
	struct code_site call = *site;
	uint64_t first = 0, previous = 0;

	for (call.pc = site->function_start; call.pc < site->function_end;
	     call.pc += arch->lr == NO_REGISTER ? 1 : 4) {
		uint64_t callee = arch->direct_callee(&call);

		if (callee - site->code.elf_vaddr >= site->code.size || !callee)
			continue;
		if (previous && is_debug_hook(object, callee))
			return site->pc >= previous ? !site->is_return || site->pc <= call.pc
						    : site->pc > first && is_leaving(arch, site);
		previous = call.pc;
		first = first ?: call.pc;
	}
	return false;
}

void step_plan_mind_exceptions(const struct arch *arch, const struct code_site *site,
			       struct step_plan *plan)
{
	if (arch->delivery_at) {
		enum delivery delivery = arch->delivery_at(site, &plan->rule);

		if (delivery == DELIVERY_ENDS_CLEANUP ||
		    (delivery == DELIVERY_HOLDS_CONTEXT && plan->kind == STEP_RULE)) {
			plan->kind = STEP_UNWIND_CONTEXT;
		} else if (delivery == DELIVERY_ENTERS_HANDLER) {
			plan->kind = STEP_NO_RULE;
			plan->cut_reason = STACK_OVERWRITTEN;
		}
	} else if (plan->kind == STEP_RULE && plan->function &&
		   delivers_exceptions(plan->function, &plan->rule) &&
		   has_begun_to_overwrite(arch, site, plan->object)) {
		plan->kind = site->is_return ? STEP_UNWIND_CONTEXT : STEP_NO_RULE;
		plan->cut_reason = STACK_OVERWRITTEN;
	}
}
