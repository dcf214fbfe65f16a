/*
 * libgcc delivers an exception by writing the handler's registers over its own saved ones, and
 * returning. From then on its unwind tables lead to frames that are not its callers.
 */
#include "lib/unwind/walk.h"

/* _Unwind_DebugHook is empty, and at most a landing pad, a no-op and a return. */
#define DEBUG_HOOK_SIZE 12

/* On 32-bit ARM, the words that the entry points save last, below their caller's sp. */
enum {
	CONTEXT_SP = -12,
	CONTEXT_LR = -8,
	CONTEXT_PC = -4,
};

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

/* The writing is done by the call before the one that tells a debugger. */
static bool has_begun_to_overwrite(const struct arch *arch, const struct code_site *site,
				   struct object *object)
{
	struct code_site call = *site;
	uint64_t previous = 0;

	for (call.pc = site->function_start; call.pc < site->function_end;
	     call.pc += arch->lr == NO_REGISTER ? 1 : 4) {
		uint64_t callee = arch->direct_callee(&call);

		if (callee - site->code.elf_vaddr >= site->code.size || !callee)
			continue;
		if (previous && is_debug_hook(object, callee))
			return site->pc >= previous && (!site->is_return || site->pc <= call.pc);
		previous = call.pc;
	}
	return false;
}

void step_plan_mind_exceptions(const struct arch *arch, const struct code_site *site,
			       struct step_plan *plan)
{
	if (arch->holds_unwind_context) {
		if (site->is_return && arch->holds_unwind_context(site))
			plan->kind = STEP_UNWIND_CONTEXT;
	} else if (plan->function && delivers_exceptions(plan->function, &plan->rule) &&
		   has_begun_to_overwrite(arch, site, plan->object)) {
		plan->kind = site->is_return ? STEP_UNWIND_CONTEXT : STEP_NO_RULE;
		plan->cut_reason = STACK_OVERWRITTEN;
	}
}

/* The unwinder starts from pc = lr. It changes lr first, then sp, and then pc to match. */
static enum stack_end leave_if_untouched(struct walk *walk, const struct step *step,
					 struct caller *caller)
{
	uint64_t cfa = walk_offset(walk, walk->registers.value[walk->arch->sp], step->cfa.offset);
	uint64_t sp, lr, pc;

	if (!walk_read(walk, cfa + CONTEXT_SP, 4, &sp) ||
	    !walk_read(walk, cfa + CONTEXT_LR, 4, &lr) ||
	    !walk_read(walk, cfa + CONTEXT_PC, 4, &pc))
		return walk->read_failure;
	return sp == cfa && lr == pc ? walk_find_caller(walk, step, caller) : STACK_OVERWRITTEN;
}

/* The frame holds a description of itself, in which the return address follows the cfa. */
static enum stack_end leave_by_description(struct walk *walk, const struct step *step,
					   struct caller *caller)
{
	const struct arch *arch = walk->arch;
	struct frame_rule rule = {.cfa = step->cfa};
	uint64_t word;

	if (step->cfa.kind != SAVED_IN_REGISTER ||
	    !register_is_known(&walk->registers, step->cfa.base))
		return STACK_OVERWRITTEN;

	uint64_t cfa = walk_offset(walk, walk->registers.value[step->cfa.base], step->cfa.offset);

	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		rule.registers[i].kind = SAVED_UNKNOWN;
	for (uint64_t at = walk->registers.value[arch->sp];
	     at < cfa && walk_read(walk, at, arch->word_size, &word); at += arch->word_size) {
		if (word != cfa)
			continue;
		rule.return_address = (struct saved_value){
			.kind = SAVED_AT_CFA, .offset = (int32_t)(at + arch->word_size - cfa)};
		if (!walk_find_caller(walk, step_cache_compile(walk->cache, arch, &rule), caller))
			return STACK_GOES_ON;
	}
	return STACK_OVERWRITTEN;
}

enum stack_end walk_leave_unwind_context(struct walk *walk, const struct step *step,
					 struct caller *caller)
{
	return walk->arch->holds_unwind_context ? leave_if_untouched(walk, step, caller)
						: leave_by_description(walk, step, caller);
}
