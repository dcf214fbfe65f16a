#include "arch/x86/fixed_frame.h"

#include "arch/x86/decode.h"

#define LONGEST_FUNCTION (256U << 10)
/* alloca() keeps the stack aligned, so anything less only pads a call's arguments. */
#define LEAST_ALLOCATION 16

static bool varies_sp(const struct x86_effect *effect)
{
	return effect->kind == X86_ALIGN ||
	       (effect->kind == X86_CLOBBER && effect->target == X86_SP);
}

static bool allocates(const struct x86_effect *effect)
{
	return effect->kind == X86_SET && effect->target == X86_SP && effect->source == X86_SP &&
	       effect->offset <= -LEAST_ALLOCATION;
}

/* A constant alloca() differs from the prologue's allocation by a branch before or around it. */
bool x86_frame_is_fixed(const struct code_site *site, unsigned word_size)
{
	uint64_t prologue = 0, last_allocation = 0;
	bool is_past_prologue = false;

	if (site->function_end - site->function_start > LONGEST_FUNCTION)
		return false;
	for (uint64_t pc = site->function_start; pc < site->function_end;) {
		struct x86_effect effect = x86_read_effect(&site->code, pc, word_size);
		bool jumps = effect.kind == X86_JUMP || effect.kind == X86_BRANCH;
		uint64_t target = pc + effect.length + effect.offset;

		if (!effect.length || varies_sp(&effect) ||
		    (allocates(&effect) && is_past_prologue) ||
		    (jumps && target > prologue && target <= last_allocation))
			return false;
		if (!prologue && effect.kind == X86_SET && effect.target == X86_BP)
			prologue = pc;
		last_allocation = allocates(&effect) ? pc : last_allocation;
		is_past_prologue |= prologue && (jumps || effect.kind == X86_CALL);
		pc += effect.length;
	}
	return true;
}

/* Nothing stands between the pushes or pops here, so one further on starts from a whole frame. */
bool x86_64_is_near_frame_change(const struct code_site *site)
{
	uint64_t pc = site->pc;

	for (unsigned i = 0; i < NEAR_INSTRUCTIONS; i++) {
		struct x86_effect effect = x86_read_effect(&site->code, pc, 8);

		if (effect.kind == X86_CALL || effect.kind == X86_JUMP ||
		    effect.kind == X86_COMPUTED_JUMP)
			return false;
		if (effect.kind != X86_BRANCH && !x86_passes_by(&effect, X86_SP))
			return !i || effect.kind == X86_RETURN;
		pc += effect.length;
	}
	return false;
}
