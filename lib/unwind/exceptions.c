/* The way out of libgcc's frames that exception_plan.c has found to be overwritten. */
#include "lib/unwind/walk.h"

/* On 32-bit ARM, the words that the entry points save last, below their caller's sp. */
enum {
	CONTEXT_SP = -12,
	CONTEXT_LR = -8,
	CONTEXT_PC = -4,
};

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
