#include "jumps.h"

#include "arch/arm/decode/instruction.h"
#include "arch/x86/decode.h"

#define LONGEST_PIECE 64

struct sweep {
	const struct arch *arch;
	struct code_site site; /* at the instruction */
	struct jumps jumps;
	bool runs_on; /* into the next instruction */
};

static void note_direct(struct sweep *sweep, uint64_t target)
{
	if (target < sweep->site.function_start || target >= sweep->site.function_end)
		array_push(&sweep->jumps.targets, target);
}

static void note_indirect(struct sweep *sweep)
{
	const struct arch *arch = sweep->arch;
	int bare_size = arch->lr == NO_REGISTER ? arch->word_size : 0;
	struct frame_rule rule;

	sweep->jumps.has_indirect |= !arch->code_rule(&sweep->site, &rule) ||
				     rule.cfa.base != arch->sp || rule.cfa.offset == bare_size;
}

/* libgcc's soft floats call a piece of themselves, which may pop their frame and so never return.
 */
static bool pops_its_callers_frame(const struct code *code, uint64_t start)
{
	struct arm_instruction next = {0};

	for (uint64_t at = start; next.flow != FLOW_RETURN; at += 4) {
		instruction_decode(code, ISA_A32, at, 0, &next);
		if (at - start > LONGEST_PIECE || next.operation == OP_STORE)
			return false;
	}
	return next.operation == OP_LOAD && next.base == ARM_SP;
}

/* These two return the instruction's size. */
static unsigned read_x86(struct sweep *sweep)
{
	const struct code_site *site = &sweep->site;
	struct x86_effect effect = x86_read_effect(&site->code, site->pc, sweep->arch->word_size);
	struct x86_instruction whole;

	if (!x86_decode(&site->code, site->pc, sweep->arch->word_size, &whole))
		return 1;
	if (effect.kind == X86_JUMP || effect.kind == X86_BRANCH)
		note_direct(sweep, site->pc + effect.length + effect.offset);
	else if (effect.kind == X86_COMPUTED_JUMP)
		note_indirect(sweep);
	else if (effect.kind == X86_RETURN && whole.opcode == 0xff)
		sweep->jumps.has_indirect = true;
	return whole.length;
}

static unsigned read_arm(struct sweep *sweep)
{
	const struct code_site *site = &sweep->site;
	enum isa isa = sweep->arch->id == ARCH_AARCH64 ? ISA_A64
		       : site->mode == MODE_THUMB      ? ISA_THUMB
						       : ISA_A32;
	struct arm_instruction instruction;

	instruction_decode(&site->code, isa, site->pc, 0, &instruction);
	if (instruction.flow == FLOW_BRANCH ||
	    (isa == ISA_A32 && instruction.flow == FLOW_CALL && instruction.condition != ALWAYS &&
	     pops_its_callers_frame(&site->code, instruction.target)))
		note_direct(sweep, instruction.target);
	else if (instruction.flow == FLOW_JUMP)
		note_indirect(sweep);
	else if (instruction.flow == FLOW_VENEER)
		sweep->jumps.has_indirect = true;
	sweep->runs_on = instruction.condition != ALWAYS ||
			 (instruction.flow == FLOW_NEXT && instruction.writes);
	return instruction.size;
}

struct jumps jumps_out_of(struct object *object, const struct symbol *function)
{
	struct sweep sweep = {
		.arch = arch_get(object_arch(object)),
		.site = {.pc = function->address,
			 .mode = object_code_mode(object, function->address),
			 .function_start = function->address,
			 .function_end = function->address + function->size},
	};

	if (!object_code(object, function->address, &sweep.site.code))
		return sweep.jumps;
	while (sweep.site.pc < sweep.site.function_end)
		sweep.site.pc +=
			sweep.arch->lr == NO_REGISTER ? read_x86(&sweep) : read_arm(&sweep);
	/* Without symbols, an early exit can be taken for a function of its own. */
	if (sweep.runs_on && !function->name)
		note_direct(&sweep, sweep.site.function_end);
	return sweep.jumps;
}
