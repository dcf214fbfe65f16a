/* Reads x86 instructions as far as unwinding needs: length, flow, and what happens to sp and bp. */
#pragma once

#include "arch/arch.h"

/* Registers as instructions encode them. */
enum {
	X86_BX = 3,
	X86_SP = 4,
	X86_BP = 5,
	X86_RIP = 16,
	X86_NONE
};

struct x86_instruction {
	unsigned length;
	unsigned map; /* 0 for one-byte opcodes, 1 after 0F, and so on */
	uint8_t opcode, rex;
	bool is_vector;	 /* VEX or EVEX */
	bool is_narrow;	 /* has the operand-size prefix */
	bool has_memory; /* the operand is [base + displacement], and not the register `base` */
	bool has_index;
	uint8_t reg, base;
	int32_t displacement;
	int64_t immediate;
};

/* False for what is cut off or no instruction. */
bool x86_decode(const struct code *code, uint64_t elf_vaddr, unsigned word_size,
		struct x86_instruction *instruction);

/* Whether the bytes of a string literal are at an address. */
#define CODE_IS(code, elf_vaddr, literal) code_is(code, elf_vaddr, literal, sizeof(literal) - 1)

static inline bool code_is(const struct code *code, uint64_t elf_vaddr, const char *bytes,
			   size_t size)
{
	struct cursor cursor = code_cursor(code, elf_vaddr, false);
	const uint8_t *found = cursor_take(&cursor, size);

	return found && !memcmp(found, bytes, size);
}

struct x86_effect {
	enum {
		X86_NOTHING,
		X86_PADDING,
		X86_PUSH,    /* `source` */
		X86_POP,     /* into `target` */
		X86_SET,     /* target = source + offset */
		X86_LOAD,    /* target = [source + offset] */
		X86_STORE,   /* [target + offset] = source */
		X86_CLOBBER, /* `target` */
		X86_ALIGN,   /* sp is rounded down */
		X86_LEAVE,
		X86_CALL,   /* by `offset`, from the next instruction; 0 if it is indirect */
		X86_JUMP,   /* by `offset` */
		X86_BRANCH, /* the same, or not at all */
		X86_COMPUTED_JUMP,
		X86_RETURN, /* or a jump through the GOT, which leaves the same stack */
		X86_STOP,
	} kind;
	uint8_t target, source;
	int64_t offset;
	unsigned length;
};

/* Whether the instruction goes on to the next, and leaves that register alone. */
static inline bool x86_passes_by(const struct x86_effect *effect, unsigned reg)
{
	bool has_target =
		effect->kind == X86_SET || effect->kind == X86_LOAD || effect->kind == X86_CLOBBER;

	return has_target ? effect->target != reg
			  : effect->kind == X86_NOTHING || effect->kind == X86_PADDING ||
				    effect->kind == X86_STORE;
}

struct x86_effect x86_read_effect(const struct code *code, uint64_t elf_vaddr, unsigned word_size);
