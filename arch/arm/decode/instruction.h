/*
 * A32, Thumb and A64 instructions, reduced to what they do to the general registers, the stack and
 * the flow of control. Registers have their DWARF numbers.
 */
#pragma once

#include "model/code.h"

enum isa {
	ISA_A32,
	ISA_THUMB,
	ISA_A64
};

enum {
	THUMB_FP = 7,
	ARM_FP = 11,
	ARM_IP = 12,
	ARM_SP = 13,
	ARM_LR = 14,
	ARM_PC = 15,
	A64_FP = 29,
	A64_LR = 30,
	A64_SP = 31,
	ZERO_REGISTER = 32, /* reads as 0 and ignores writes */
};

#define T16_BX_PC 0x4778 /* goes on in A32, at the next word */
#define A64_NOP 0xd503201fU
#define A64_PERF_PC 32 /* the kernel's number for the pc */

/* Conditions are the architecture's: flipping bit 0 gives the opposite. */
#define ALWAYS 14U
#define REGISTER_TEST 15U /* cbz and the like, which say nothing about the flags */

enum operation {
	OP_NONE,
	OP_ADD,	       /* result = base + offset */
	OP_ADD_SCALED, /* result = base + index * offset */
	OP_SET_HALF,   /* bits 16 to 31 of result = offset */
	OP_LITERAL,    /* result = the word at `target`, of `offset` bytes of data there */
	OP_LOAD,       /* `list` from the words at base + offset; then base += writeback */
	OP_STORE,
};

enum flow {
	FLOW_NEXT,
	FLOW_BRANCH,	    /* to `target` */
	FLOW_CALL,	    /* to `target` */
	FLOW_INDIRECT_CALL, /* to a register or through memory */
	FLOW_RETURN,	    /* to the value of `via` */
	FLOW_JUMP,	    /* to the value of `via`: a switch, a tail call or a return */
	FLOW_VENEER,	    /* out of a PLT stub or the like, which has no frame */
	FLOW_TRAP,
	FLOW_INVALID, /* outside the code, or nothing that a compiler emits */
};

struct arm_instruction {
	uint64_t address, target;
	enum operation operation;
	enum flow flow;
	int32_t offset, writeback;
	uint32_t clobbers; /* registers that get a value which is not described */
	uint32_t writes;   /* those and the described ones, leaving aside what a callee does */
	uint8_t result, base, index, via;
	uint8_t size, condition;
	uint8_t it_state; /* Thumb: for the next instruction */
	bool sets_flags;  /* or may do so */
	bool exchanges;	  /* `target` is in the other of A32 and Thumb */
	uint8_t count, list[16];
};

/* `it_state` is that of Thumb's IT block at `address`, and 0 outside one. */
void instruction_decode(const struct code *code, enum isa isa, uint64_t address, uint8_t it_state,
			struct arm_instruction *instruction);

/* The nearest IT instruction whose block could hold `address`; else `address`. */
uint64_t thumb_block_start(const struct code *code, uint64_t address);

/* False in the middle of a 32-bit Thumb instruction. Data just before `address` can mislead it. */
bool thumb_starts_instruction(const struct code *code, uint64_t address);

static inline bool code_holds(const struct code *code, uint64_t address, size_t size)
{
	return size <= code->size && address - code->elf_vaddr <= code->size - size;
}

/* One check where code_cursor() and a read make two: this runs for every instruction. */
static inline uint32_t fetch(const struct code *code, uint64_t address, size_t size,
			     bool big_endian)
{
	if (!code_holds(code, address, size))
		return 0;

	struct cursor cursor =
		cursor_over(code->bytes + (address - code->elf_vaddr), size, big_endian);

	return size == 2 ? cursor_u16(&cursor) : cursor_u32(&cursor);
}

/* Instruction words, and a word of data. They are 0 outside the code. */
static inline uint16_t fetch16(const struct code *code, uint64_t address)
{
	return fetch(code, address, 2, code->big_endian_instructions);
}

static inline uint32_t fetch32(const struct code *code, uint64_t address)
{
	return fetch(code, address, 4, code->big_endian_instructions);
}

static inline uint32_t fetch_data(const struct code *code, uint64_t address)
{
	return fetch(code, address, 4, code->big_endian_data);
}

static inline uint32_t bits(uint32_t word, unsigned high, unsigned low)
{
	return word >> low & (UINT32_MAX >> (31 - high + low));
}

static inline bool bit(uint32_t word, unsigned position)
{
	return word >> position & 1;
}

static inline int32_t sign_extend(uint32_t value, unsigned width)
{
	return (int32_t)(value << (32 - width)) >> (32 - width);
}

static inline uint64_t align_up(uint64_t address, unsigned alignment)
{
	return (address + alignment - 1) & ~(uint64_t)(alignment - 1);
}

static inline unsigned isa_alignment(enum isa isa)
{
	return isa == ISA_THUMB ? 2 : 4;
}

static inline enum isa isa_exchanged(enum isa isa)
{
	return isa == ISA_THUMB ? ISA_A32 : ISA_THUMB;
}

static inline enum code_mode isa_mode(enum isa isa)
{
	return isa == ISA_A64 ? MODE_UNKNOWN : isa == ISA_THUMB ? MODE_THUMB : MODE_ARM;
}

static inline bool instruction_is_call(const struct arm_instruction *instruction)
{
	return instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL;
}
