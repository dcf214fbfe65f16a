/* Generated code. Its bytes are not recorded, so there is only the frame record to go by. */
#include "lib/unwind/walk.h"

static struct saved_value at_cfa(int offset)
{
	return (struct saved_value){.kind = SAVED_AT_CFA, .offset = offset};
}

/* Generated code may use any register, whatever the calling convention says. */
static struct frame_rule rule_from(unsigned base, int offset)
{
	struct frame_rule rule = {
		.cfa = {.kind = SAVED_IN_REGISTER, .base = base, .offset = offset}};

	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		rule.registers[i].kind = SAVED_UNKNOWN;
	return rule;
}

static const struct step *record_step(struct walk *walk)
{
	const struct arch *arch = walk->arch;
	const struct step **step = &walk->cache->jit_records[arch->id];
	int word = arch->word_size;

	if (!*step) {
		struct frame_rule rule = rule_from(arch->fp, 2 * word);

		rule.return_address = at_cfa(-word);
		rule.registers[arch->fp] = at_cfa(-2 * word);
		/* Only a call instruction that pushes puts the record at the top of the frame. */
		rule.cfa_is_bound = arch->lr != NO_REGISTER;
		*step = step_cache_compile(walk->cache, arch, &rule);
	}
	return *step;
}

/* For code that has built no record, or not yet. */
static const struct step *leaf_step(struct walk *walk)
{
	const struct arch *arch = walk->arch;
	const struct registers *registers = &walk->registers;
	struct frame_rule rule = rule_from(arch->sp, 0);
	int word = arch->word_size;
	uint64_t top;

	rule.registers[arch->fp].kind = SAVED_UNCHANGED;
	if (arch->lr == NO_REGISTER) {
		bool has_pushed_fp = register_is_known(registers, arch->fp) &&
				     walk_read(walk, registers->value[arch->sp], word, &top) &&
				     top == registers->value[arch->fp];

		rule.cfa.offset = has_pushed_fp ? 2 * word : word;
		rule.return_address = at_cfa(-word);
	} else {
		rule.cfa_is_bound = true;
	}
	return step_cache_compile(walk->cache, arch, &rule);
}

enum stack_end walk_find_jit_caller(struct walk *walk, struct caller *caller)
{
	enum stack_end end = walk_find_caller(walk, record_step(walk), caller);
	struct caller of_leaf;

	if (walk->place.key.is_return || (!end && caller->place.step->kind == STEP_JIT))
		return end;
	/* Compiled code called it. If that call is still in view, the record is the caller's. */
	if (walk_find_caller(walk, leaf_step(walk), &of_leaf) ||
	    of_leaf.place.step->kind != STEP_RULE || (!end && of_leaf.pc == caller->pc))
		return end;
	/* Either that callee jumped here, or the address is left over from a call long past. */
	if (of_leaf.place.step->follows_direct_call)
		return STACK_NO_RULE;
	*caller = of_leaf;
	return STACK_GOES_ON;
}
