/* Thumb's 32-bit instructions. */
#include "aarch32.h"
#include "decoders.h"
#include "emit.h"

enum {
	T32_ORR = 2,
	T32_ORN = 3,
	T32_ADD = 8,
	T32_SUB = 13,
};

static uint64_t aligned_pc(const struct arm_instruction *out)
{
	return (out->address + 4) & ~3ULL;
}

/* Only branches and loads of a word may write the pc. */
static void clobber_result(struct arm_instruction *out, unsigned number)
{
	if (number == ARM_PC)
		out->flow = FLOW_INVALID;
	else
		emit_clobber(out, number);
}

static void decode_exclusive_or_table(uint32_t word, struct arm_instruction *out)
{
	bool is_load = bit(word, 20);

	if ((word & 0xfff0ffe0) == 0xe8d0f000) { /* tbb, tbh */
		emit_clobber(out, ARM_PC);
	} else if (is_load) {
		clobber_result(out, bits(word, 15, 12));
		if (bit(word, 23) && bits(word, 6, 4) == 7)
			clobber_result(out, bits(word, 11, 8));
	} else if (!bit(word, 23)) {
		clobber_result(out, bits(word, 11, 8));
	} else if (bit(word, 6)) {
		clobber_result(out, bits(word, 3, 0));
	}
}

static void decode_pair(uint32_t word, struct arm_instruction *out)
{
	unsigned rn = bits(word, 19, 16), first = bits(word, 15, 12), second = bits(word, 11, 8);
	int32_t offset = signed_by(bit(word, 23), 4 * bits(word, 7, 0));

	if (first == ARM_PC || second == ARM_PC) {
		out->flow = FLOW_INVALID;
	} else if (rn == ARM_PC) {
		emit_literal(out, ZERO_REGISTER, aligned_pc(out) + (int64_t)offset, 8);
		out->clobbers = register_bit(first) | register_bit(second);
	} else {
		emit_transfer(out, bit(word, 20), rn, offset, bit(word, 24), bit(word, 21));
		emit_transferred(out, first);
		emit_transferred(out, second);
	}
}

static void decode_shifted_register(uint32_t word, struct arm_instruction *out)
{
	unsigned opcode = bits(word, 24, 21), rn = bits(word, 19, 16), rd = bits(word, 11, 8);
	unsigned rm = bits(word, 3, 0);
	uint32_t scale = 1U << (bits(word, 14, 12) << 2 | bits(word, 7, 6));
	bool shifts_left = !bits(word, 5, 4);

	out->sets_flags = bit(word, 20);
	if (bit(word, 15) || (rd == ARM_PC && !out->sets_flags))
		out->flow = FLOW_INVALID;
	else if (rd == ARM_PC) /* a comparison */
		return;
	else if (shifts_left && opcode == T32_ORR && rn == ARM_PC && scale == 1)
		emit_add(out, rd, rm, 0);
	else if (shifts_left && (opcode == T32_ADD || opcode == T32_SUB))
		emit_add_scaled(out, rd, rn, rm, signed_by(opcode == T32_ADD, scale));
	else
		emit_clobber(out, rd);
}

static uint32_t immediate12(uint32_t word)
{
	return bit(word, 26) << 11 | bits(word, 14, 12) << 8 | bits(word, 7, 0);
}

static uint32_t expand_immediate(uint32_t encoded)
{
	static const uint32_t patterns[] = {1, 0x00010001, 0x01000100, 0x01010101};

	if (encoded < 0x400)
		return (encoded & 0xff) * patterns[encoded >> 8];
	return rotate_right(0x80 | (encoded & 0x7f), encoded >> 7);
}

static void decode_modified_immediate(uint32_t word, struct arm_instruction *out)
{
	unsigned opcode = bits(word, 24, 21), rn = bits(word, 19, 16), rd = bits(word, 11, 8);
	uint32_t value = expand_immediate(immediate12(word));

	out->sets_flags = bit(word, 20);
	if (rd == ARM_PC && opcode == T32_SUB && out->sets_flags)
		emit_comparison(out, rn, value);
	else if (rd == ARM_PC)
		out->flow = out->sets_flags ? FLOW_NEXT : FLOW_INVALID;
	else if (opcode == T32_ADD || opcode == T32_SUB)
		emit_add(out, rd, rn, signed_by(opcode == T32_ADD, value));
	else if (rn == ARM_PC && (opcode == T32_ORR || opcode == T32_ORN))
		emit_constant(out, rd, opcode == T32_ORR ? value : ~value);
	else
		emit_clobber(out, rd);
}

static void decode_plain_immediate(uint32_t word, struct arm_instruction *out)
{
	unsigned opcode = bits(word, 24, 20), rn = bits(word, 19, 16), rd = bits(word, 11, 8);
	bool is_sum = opcode == 0 || opcode == 0xa;
	uint32_t addend = signed_by(!opcode, immediate12(word));

	if (rd == ARM_PC)
		out->flow = FLOW_INVALID;
	else if (is_sum && rn == ARM_PC)
		emit_constant(out, rd, (uint32_t)aligned_pc(out) + addend);
	else if (is_sum)
		emit_add(out, rd, rn, addend);
	else if (opcode == 4)
		emit_constant(out, rd, rn << 12 | immediate12(word));
	else if (opcode == 0xc)
		emit_set_half(out, rd, rn << 12 | immediate12(word));
	else
		emit_clobber(out, rd);
}

static void decode_control(uint32_t word, struct arm_instruction *out)
{
	if (bit(word, 26))
		out->flow = FLOW_TRAP;
	else if (bits(word, 22, 21) == 3) /* mrs */
		clobber_result(out, bits(word, 11, 8));
	else if (!bits(word, 22, 21)) /* msr */
		out->sets_flags = true;
}

static void decode_branch(uint32_t word, struct arm_instruction *out)
{
	bool sign = bit(word, 26), j1 = bit(word, 13), j2 = bit(word, 11);
	uint32_t far = sign << 23 | (j1 == sign) << 22 | (j2 == sign) << 21 |
		       bits(word, 25, 16) << 11 | bits(word, 10, 0);
	uint32_t near =
		sign << 19 | j2 << 18 | j1 << 17 | bits(word, 21, 16) << 11 | bits(word, 10, 0);

	if (bit(word, 12)) {
		emit_flow_to(out, bit(word, 14) ? FLOW_CALL : FLOW_BRANCH, out->address,
			     4 + 2 * sign_extend(far, 24));
	} else if (bit(word, 14)) { /* blx */
		emit_flow_to(out, bit(word, 0) ? FLOW_INVALID : FLOW_CALL, aligned_pc(out),
			     2 * sign_extend(far, 24));
		out->exchanges = true;
	} else if (bits(word, 25, 23) == 7) {
		decode_control(word, out);
	} else {
		emit_flow_to(out, FLOW_BRANCH, out->address, 4 + 2 * sign_extend(near, 20));
		out->condition = bits(word, 25, 22);
	}
}

static void decode_single_transfer(uint32_t word, struct arm_instruction *out)
{
	unsigned rn = bits(word, 19, 16), rt = bits(word, 15, 12);
	bool is_load = bit(word, 20), is_word = bits(word, 22, 21) == 2;

	if (bits(word, 22, 21) == 3 || (rn == ARM_PC && !is_load)) {
		out->flow = FLOW_INVALID;
		return;
	}
	if (rn == ARM_PC)
		emit_literal(out, is_word ? rt : ZERO_REGISTER,
			     aligned_pc(out) + (int64_t)signed_by(bit(word, 23), bits(word, 11, 0)),
			     4);
	else if (bit(word, 23))
		emit_transfer(out, is_load, rn, (int32_t)bits(word, 11, 0), true, false);
	else if (bit(word, 11))
		emit_transfer(out, is_load, rn, signed_by(bit(word, 9), bits(word, 7, 0)),
			      bit(word, 10), bit(word, 8));
	else if (is_load && is_word) /* with a register as the offset */
		emit_clobber(out, rt);

	if (is_word && (out->operation == OP_LOAD || out->operation == OP_STORE))
		emit_transferred(out, rt);
	else if (is_load && !is_word && rt != ARM_PC) /* to the pc, it is a preload */
		emit_clobber(out, rt);
}

static void decode_register_operation(uint32_t word, struct arm_instruction *out)
{
	bool is_long_multiply = bits(word, 24, 23) == 3 && bits(word, 15, 12) != ARM_PC;

	out->sets_flags = !bit(word, 24) && bit(word, 20);
	clobber_result(out, bits(word, 11, 8));
	if (is_long_multiply)
		emit_clobber(out, bits(word, 15, 12));
}

void decode_t32(uint32_t word, struct arm_instruction *out)
{
	if (bits(word, 28, 27) == 2) {
		if (bit(word, 15))
			decode_branch(word, out);
		else if (bit(word, 25))
			decode_plain_immediate(word, out);
		else
			decode_modified_immediate(word, out);
	} else if (bit(word, 26)) {
		if (bits(word, 25, 24) != 3) /* else vector arithmetic */
			decode_coprocessor(word, aligned_pc(out), out);
	} else if (bit(word, 28)) {
		if (bit(word, 25))
			decode_register_operation(word, out);
		else if (bit(word, 24) && !bit(word, 20))
			decode_vector_load_store(word, out);
		else
			decode_single_transfer(word, out);
	} else if (bit(word, 25)) {
		decode_shifted_register(word, out);
	} else if (!bit(word, 22)) {
		decode_load_store_multiple(word, out);
		if (bit(word, 24) == bit(word, 23) || bit(word, ARM_SP))
			out->flow = FLOW_INVALID;
	} else if (bit(word, 24) || bit(word, 21)) {
		decode_pair(word, out);
	} else {
		decode_exclusive_or_table(word, out);
	}
}
