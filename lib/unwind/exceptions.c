/* The way out of libgcc's frames that exception_plan.c has found to be overwritten. */
#include "lib/unwind/walk.h"

/* On 32-bit ARM, the words that the entry points save last, below their caller's sp. */
enum {
	CONTEXT_SP = -12,
	CONTEXT_LR = -8,
	CONTEXT_PC = -4,
};

/* The unwinder starts from pc = lr. It changes lr first, then sp, and then pc to match. */
static enum stack_end leave_register_set(struct walk *walk, const struct step *step,
					 struct caller *caller)
{
	uint64_t cfa = walk_offset(walk, walk->registers.value[walk->arch->sp], step->cfa.offset);
	uint64_t sp, lr, pc;

	*caller = (struct caller){.by = step, .sp = cfa, .cfa = cfa};
	if (step->return_address.kind == SAVED_UNKNOWN)
		return walk_find_lost_return(walk, caller) ? STACK_GOES_ON : STACK_OVERWRITTEN;
	if (!walk_read(walk, cfa + CONTEXT_SP, 4, &sp) ||
	    !walk_read(walk, cfa + CONTEXT_LR, 4, &lr) ||
	    !walk_read(walk, cfa + CONTEXT_PC, 4, &pc))
		return walk->read_failure;
	if (sp == cfa && lr == pc)
		return walk_find_caller(walk, step, caller);

	struct frame_rule rule =
		rule_without_registers(walk->arch, step->cfa.base, step->cfa.offset);

	caller->by = step_cache_compile(walk->cache, walk->arch, &rule);
	walk->unwound_sp = sp;
	return walk_is_own_return(walk, lr, caller) || walk_find_lost_return(walk, caller)
		       ? STACK_GOES_ON
		       : STACK_OVERWRITTEN;
}

/* The frame holds a description of itself, in which the return address follows the cfa. */
static enum stack_end leave_by_description(struct walk *walk, const struct step *step,
					   struct caller *caller)
{
	const struct arch *arch = walk->arch;
	struct frame_rule rule = rule_without_registers(arch, step->cfa.base, step->cfa.offset);
	uint64_t word;

	if (step->cfa.kind != SAVED_IN_REGISTER ||
	    !register_is_known(&walk->registers, step->cfa.base))
		return STACK_OVERWRITTEN;

	uint64_t cfa = walk_offset(walk, walk->registers.value[step->cfa.base], step->cfa.offset);

	for (uint64_t at = walk->registers.value[arch->sp];
	     at < cfa && walk_read(walk, at, arch->word_size, &word); at += arch->word_size) {
		if (word != cfa)
			continue;
		rule.return_address = saved_at_cfa((int32_t)(at + arch->word_size - cfa));
		if (!walk_find_caller(walk, step_cache_compile(walk->cache, arch, &rule), caller))
			return STACK_GOES_ON;
	}
	return STACK_OVERWRITTEN;
}

enum stack_end walk_leave_unwind_context(struct walk *walk, const struct step *step,
					 struct caller *caller)
{
	return walk->arch->delivery_at ? leave_register_set(walk, step, caller)
				       : leave_by_description(walk, step, caller);
}
