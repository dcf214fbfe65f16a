/*
 * What an instruction does to the flow of control, sp and bp. Not every write to bp is seen, and
 * need not be: a function saves bp before it uses it for data, and restores it afterwards.
 */
#include "arch/x86/decode.h"

#define EFFECT(...) ((struct x86_effect){.kind = __VA_ARGS__})

/* The operations of opcodes 00 to 3F, 81 and 83. */
enum {
	ALU_ADD = 0,
	ALU_AND = 4,
	ALU_SUB = 5,
	ALU_CMP = 7
};

static struct x86_effect clobber_operand(const struct x86_instruction *in)
{
	return in->has_memory ? EFFECT(X86_NOTHING) : EFFECT(X86_CLOBBER, .target = in->base);
}

static struct x86_effect arithmetic_with_constant(const struct x86_instruction *in, bool is_word)
{
	unsigned operation = in->reg & 7;

	if (in->has_memory || operation == ALU_CMP)
		return EFFECT(X86_NOTHING);
	if (is_word && (operation == ALU_ADD || operation == ALU_SUB))
		return EFFECT(X86_SET, .target = in->base, .source = in->base,
			      .offset = operation == ALU_ADD ? in->immediate : -in->immediate);
	if (operation == ALU_AND && in->base == X86_SP)
		return EFFECT(X86_ALIGN);
	return clobber_operand(in);
}

static struct x86_effect arithmetic(const struct x86_instruction *in)
{
	if (in->opcode >> 3 != ALU_CMP)
		return in->opcode & 2 ? EFFECT(X86_CLOBBER, .target = in->reg)
				      : clobber_operand(in);
	/* This ends a loop that probes a large frame page by page: one pass is not its size. */
	if (!in->has_memory && (in->reg == X86_SP || in->base == X86_SP))
		return EFFECT(X86_CLOBBER, .target = X86_SP);
	return EFFECT(X86_NOTHING);
}

static struct x86_effect move_to_operand(const struct x86_instruction *in, bool is_word)
{
	if (!is_word || in->has_index)
		return clobber_operand(in);
	return EFFECT(in->has_memory ? X86_STORE : X86_SET, .target = in->base, .source = in->reg,
		      .offset = in->displacement);
}

/* MOV and LEA. */
static struct x86_effect move_to_register(const struct x86_instruction *in, bool is_word)
{
	if (!is_word || in->has_index)
		return EFFECT(X86_CLOBBER, .target = in->reg);
	return EFFECT(in->has_memory && in->opcode == 0x8b ? X86_LOAD : X86_SET, .target = in->reg,
		      .source = in->base, .offset = in->displacement);
}

static bool is_got_slot(const struct x86_instruction *in, unsigned word_size)
{
	if (!in->has_memory || in->has_index)
		return false;
	return word_size == 8 ? in->base == X86_RIP : in->base == X86_BX || in->base == X86_NONE;
}

static struct x86_effect group_ff(const struct x86_instruction *in, unsigned word_size)
{
	switch (in->reg & 7) {
	case 0:
	case 1:
		return clobber_operand(in);
	case 2:
		return EFFECT(X86_CALL);
	case 4:
		return EFFECT(is_got_slot(in, word_size) ? X86_RETURN : X86_COMPUTED_JUMP);
	case 6:
		return EFFECT(X86_PUSH, .source = in->has_memory ? X86_NONE : in->base);
	default:
		return EFFECT(X86_STOP);
	}
}

static struct x86_effect flow(const struct x86_instruction *in, unsigned word_size)
{
	switch (in->opcode) {
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
		return EFFECT(X86_BRANCH, .offset = in->immediate);
	case 0xe8:
		/* A call to the next instruction fetches the pc. */
		return in->immediate ? EFFECT(X86_CALL, .offset = in->immediate)
				     : EFFECT(X86_PUSH, .source = X86_NONE);
	case 0xe9:
	case 0xeb:
		return EFFECT(X86_JUMP, .offset = in->immediate);
	case 0xc2:
	case 0xc3:
		return EFFECT(X86_RETURN);
	case 0xff:
		return group_ff(in, word_size);
	case 0x60 ... 0x61: /* PUSHA, POPA */
	case 0xc8:	    /* ENTER */
	case 0xca ... 0xcc: /* far returns, INT3 */
	case 0xcf:	    /* IRET */
	case 0xf4:	    /* HLT */
		return EFFECT(X86_STOP);
	default:
		return EFFECT(X86_NOTHING);
	}
}

static struct x86_effect one_byte(const struct x86_instruction *in, unsigned word_size)
{
	bool is_word = word_size == 8 ? in->rex & 8 : !in->is_narrow;
	uint8_t in_opcode = (in->opcode & 7) | (in->rex & 1) << 3;

	switch (in->opcode) {
	case 0x00 ... 0x3f:
		return (in->opcode & 5) == 1 ? arithmetic(in) : EFFECT(X86_NOTHING);
	case 0x50 ... 0x57:
		return EFFECT(X86_PUSH, .source = in_opcode);
	case 0x58 ... 0x5f:
		return EFFECT(X86_POP, .target = in_opcode);
	case 0x68:
	case 0x6a:
	case 0x9c:
		return EFFECT(X86_PUSH, .source = X86_NONE);
	case 0x8f:
	case 0x9d:
		return EFFECT(X86_POP, .target = X86_NONE);
	case 0x81:
	case 0x83:
		return arithmetic_with_constant(in, is_word);
	case 0x87: /* XCHG */
		return in->reg == X86_SP ? EFFECT(X86_CLOBBER, .target = X86_SP)
					 : clobber_operand(in);
	case 0x89:
		return move_to_operand(in, is_word);
	case 0x8b:
	case 0x8d:
		if (is_word && in->opcode == 0x8d && in->reg == in->base && !in->has_index &&
		    !in->displacement)
			return EFFECT(X86_PADDING); /* as i386 assemblers make it */
		return move_to_register(in, is_word);
	case 0x90:
		return EFFECT(X86_PADDING);
	case 0xb8 ... 0xbf:
		return EFFECT(X86_CLOBBER, .target = in_opcode);
	case 0xc9:
		return EFFECT(X86_LEAVE);
	default:
		return flow(in, word_size);
	}
}

static struct x86_effect two_byte(const struct x86_instruction *in)
{
	switch (in->opcode) {
	case 0x0b: /* UD2 */
	case 0xb9: /* UD1 */
		return EFFECT(X86_STOP);
	case 0x1f:
		return EFFECT(X86_PADDING);
	case 0x80 ... 0x8f:
		return EFFECT(X86_BRANCH, .offset = in->immediate);
	default:
		return EFFECT(X86_NOTHING);
	}
}

struct x86_effect x86_read_effect(const struct code *code, uint64_t elf_vaddr, unsigned word_size)
{
	struct x86_instruction in;
	struct x86_effect effect = EFFECT(X86_NOTHING);

	if (!x86_decode(code, elf_vaddr, word_size, &in))
		return EFFECT(X86_STOP);
	if (in.map == 0)
		effect = one_byte(&in, word_size);
	else if (in.map == 1 && !in.is_vector)
		effect = two_byte(&in);
	effect.length = in.length;
	return effect;
}
