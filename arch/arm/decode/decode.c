/* Fetching an instruction, and what A32 and Thumb have in common. */
#include "decode.h"

#define A32_MOV_LR_PC 0x01a0e00fU /* without its condition */
#define T16_ADD_LR 0x4486	  /* without its operand */
#define LONGEST_IT_BLOCK 14	  /* bytes from the IT to the block's last instruction */
#define LONGEST_PREFIX_RUN 64

uint32_t instruction_writes(const struct instruction *instruction)
{
	uint32_t written = instruction->clobbers;

	if (instruction->operation == OP_NONE)
		return written;
	if (instruction->operation != OP_LOAD && instruction->operation != OP_STORE)
		return written | register_bit(instruction->result);
	if (instruction->writeback)
		written |= register_bit(instruction->base);
	for (unsigned i = 0; instruction->operation == OP_LOAD && i < instruction->count; i++)
		written |= register_bit(instruction->list[i]);
	return written;
}

void decode_load_store_multiple(uint32_t word, struct instruction *out)
{
	bool before = bit(word, 24), upward = bit(word, 23);
	int32_t size;

	emit_transfer(out, bit(word, 20), bits(word, 19, 16), 0, false, false);
	for (uint32_t rest = bits(word, 15, 0); rest; rest &= rest - 1)
		emit_transferred(out, __builtin_ctz(rest));
	size = 4 * out->count;
	out->offset = (upward ? 0 : -size) + (before == upward ? 4 : 0);
	out->writeback = bit(word, 21) ? signed_by(upward, size) : 0;
	if (!out->count || out->base == ARM_PC)
		out->flow = FLOW_INVALID;
}

void decode_coprocessor(uint32_t word, uint64_t pc, struct instruction *out)
{
	unsigned base = bits(word, 19, 16), rt = bits(word, 15, 12);
	int32_t offset = signed_by(bit(word, 23), 4 * bits(word, 7, 0));

	if (bits(word, 27, 24) == 0xe) {
		if (!bit(word, 20) || !bit(word, 4))
			return;
		if (rt == ARM_PC) /* vmrs to the flags */
			out->sets_flags = true;
		else
			emit_clobber(out, rt);
	} else if (bits(word, 27, 21) == 0x62) {
		if (bit(word, 20)) /* to two registers */
			out->clobbers = register_bit(rt) | register_bit(base);
	} else if (bit(word, 21)) { /* vpush, vpop and others that move their base */
		emit_add(out, base, base, offset);
	} else if (base == ARM_PC) {
		emit_literal(out, ZERO_REGISTER, pc + (int64_t)offset, bit(word, 8) ? 8 : 4);
	}
}

void decode_vector_load_store(uint32_t word, struct instruction *out)
{
	if (bits(word, 3, 0) != ARM_PC)
		emit_clobber(out, bits(word, 19, 16));
}

static bool is_return(const struct instruction *jump)
{
	if (jump->operation == OP_LOAD)
		return jump->count > 1 || (jump->base == ARM_SP && jump->writeback > 0);
	return jump->operation == OP_ADD && jump->base == ARM_LR;
}

static bool is_veneer(const struct instruction *jump)
{
	if (jump->operation == OP_LOAD)
		return jump->base == ARM_IP && jump->writeback == jump->offset;
	if (jump->operation == OP_ADD) /* to a kernel helper in [vectors] */
		return jump->offset && jump->base < ARM_SP;
	return jump->operation == OP_LITERAL;
}

/* Any instruction that writes the pc is a jump of some kind. */
static void classify_pc_write(struct instruction *out)
{
	if (out->flow != FLOW_NEXT || !(instruction_writes(out) & register_bit(ARM_PC)))
		return;
	emit_flow_via(out, FLOW_JUMP, ARM_PC);
	if (is_return(out))
		out->flow = FLOW_RETURN;
	else if (is_veneer(out))
		out->flow = FLOW_VENEER;
}

/* Before ARMv5 there was no blx, and the kernel's helpers are still called without it. */
static void classify_manual_call(const struct code *code, struct instruction *out)
{
	if (out->flow != FLOW_JUMP && out->flow != FLOW_VENEER && out->flow != FLOW_RETURN)
		return;
	if (bits(fetch32(code, out->address - 4), 27, 0) == A32_MOV_LR_PC)
		out->flow = FLOW_INDIRECT_CALL;
}

/* gcc may compute the target of a switch in lr, like in any other register. */
static void classify_switch_by_lr(const struct code *code, struct instruction *out)
{
	if (out->flow == FLOW_RETURN && out->via == ARM_LR &&
	    (fetch16(code, out->address - 2) & 0xff87) == T16_ADD_LR)
		out->flow = FLOW_JUMP;
}

static bool is_wide_prefix(uint16_t half)
{
	return half >= 0xe800;
}

static uint8_t advance_it_state(uint8_t state)
{
	return state & 7 ? (state & 0xe0) | (state << 1 & 0x1f) : 0;
}

static void decode_thumb(const struct code *code, uint8_t it_state, struct instruction *out)
{
	uint16_t first = fetch16(code, out->address);

	if (it_state) {
		out->condition = it_state >> 4;
		out->it_state = advance_it_state(it_state);
	}
	if (is_wide_prefix(first)) {
		decode_t32((uint32_t)first << 16 | fetch16(code, out->address + 2), out);
	} else {
		out->size = 2;
		decode_t16(first, it_state, out);
	}
}

void instruction_decode(const struct code *code, enum isa isa, uint64_t address, uint8_t it_state,
			struct instruction *instruction)
{
	*instruction = (struct instruction){.address = address, .size = 4, .condition = ALWAYS};
	switch (isa) {
	case ISA_A32:
		decode_a32(fetch32(code, address), instruction);
		classify_pc_write(instruction);
		classify_manual_call(code, instruction);
		break;
	case ISA_THUMB:
		decode_thumb(code, it_state, instruction);
		classify_pc_write(instruction);
		classify_switch_by_lr(code, instruction);
		break;
	case ISA_A64:
		decode_a64(code, fetch32(code, address), instruction);
		break;
	}
	if (!code_holds(code, address, instruction->size) || address & (isa_alignment(isa) - 1))
		instruction->flow = FLOW_INVALID;
}

/* A halfword that cannot start a 32-bit instruction ends one, whichever size that has. */
bool thumb_starts_instruction(const struct code *code, uint64_t address)
{
	unsigned run = 0;

	while (run < LONGEST_PREFIX_RUN && is_wide_prefix(fetch16(code, address - 2 * (run + 1))))
		run++;
	return run % 2 == 0;
}

uint64_t thumb_block_start(const struct code *code, uint64_t address)
{
	for (unsigned back = 2; back <= LONGEST_IT_BLOCK; back += 2) {
		uint16_t half = fetch16(code, address - back);

		if (half >> 8 == 0xbf && half & 0xf &&
		    thumb_starts_instruction(code, address - back))
			return address - back;
	}
	return address;
}
