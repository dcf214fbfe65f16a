/* The A32 instruction set, ARMv4 to ARMv8. */
#include "aarch32.h"
#include "decoders.h"
#include "emit.h"

enum {
	A32_SUB = 2,
	A32_ADD = 4,
	A32_TST = 8,
	A32_CMP = 10,
	A32_CMN = 11,
	A32_MOV = 13,
	A32_MVN = 15,
};

static void decode_with_immediate(unsigned opcode, unsigned rd, unsigned rn, uint32_t value,
				  struct arm_instruction *out)
{
	bool is_sum = opcode == A32_ADD || opcode == A32_SUB;
	uint32_t addend = signed_by(opcode == A32_ADD, value);

	if (is_sum && rn == ARM_PC)
		emit_constant(out, rd, (uint32_t)out->address + 8 + addend);
	else if (is_sum)
		emit_add(out, rd, rn, addend);
	else if (opcode == A32_MOV || opcode == A32_MVN)
		emit_constant(out, rd, opcode == A32_MOV ? value : ~value);
	else
		emit_clobber(out, rd);
}

static void decode_data_processing(uint32_t word, struct arm_instruction *out)
{
	unsigned opcode = bits(word, 24, 21), rn = bits(word, 19, 16), rd = bits(word, 15, 12);
	unsigned rm = bits(word, 3, 0);
	uint32_t immediate = rotate_right(bits(word, 7, 0), 2 * bits(word, 11, 8));
	uint32_t scale = 1U << bits(word, 11, 7);
	bool shifts_left = !bits(word, 6, 4);

	out->sets_flags = bit(word, 20);
	if (opcode == A32_CMP && bit(word, 25))
		emit_comparison(out, rn, immediate);
	if (opcode >= A32_TST && opcode <= A32_CMN)
		return;
	if (bit(word, 25))
		decode_with_immediate(opcode, rd, rn, immediate, out);
	else if (shifts_left && opcode == A32_MOV && scale == 1)
		emit_add(out, rd, rm, 0);
	else if (shifts_left && (opcode == A32_ADD || opcode == A32_SUB))
		emit_add_scaled(out, rd, rn, rm, signed_by(opcode == A32_ADD, scale));
	else
		emit_clobber(out, rd);
}

static void decode_miscellaneous(uint32_t word, struct arm_instruction *out)
{
	unsigned rm = bits(word, 3, 0);

	if ((word & 0x0ffffff0) == 0x012fff10) { /* bx */
		emit_flow_via(out, rm == ARM_LR ? FLOW_RETURN : FLOW_JUMP, rm);
	} else if ((word & 0x0ffffff0) == 0x012fff30) { /* blx */
		out->flow = FLOW_INDIRECT_CALL;
	} else if (bits(word, 7, 4) == 7) { /* bkpt */
		out->flow = FLOW_TRAP;
	} else if (bit(word, 7)) { /* multiplies of halfwords */
		emit_clobber(out, bits(word, 19, 16));
		if (bits(word, 22, 21) == 2)
			emit_clobber(out, bits(word, 15, 12));
	} else if (!bits(word, 7, 4) && bit(word, 21)) { /* msr */
		out->sets_flags = true;
	} else {
		emit_clobber(out, bits(word, 15, 12));
	}
}

/*
 * A load or store whose offset, if it is an immediate, is `magnitude`. `words` is 0 for bytes and
 * halfwords.
 */
static void decode_single_transfer(uint32_t word, bool is_load, unsigned words, bool is_immediate,
				   uint32_t magnitude, struct arm_instruction *out)
{
	unsigned rn = bits(word, 19, 16), rt = bits(word, 15, 12);
	bool pre_indexed = bit(word, 24), writes_back = !pre_indexed || bit(word, 21);
	int32_t offset = signed_by(bit(word, 23), magnitude);
	uint32_t loaded = is_load ? (words == 2 ? 3U : 1U) << rt : 0;

	if ((writes_back && rn == ARM_PC) || (words != 1 && rt == ARM_PC)) {
		out->flow = FLOW_INVALID;
	} else if (!is_immediate) {
		out->clobbers = loaded | (writes_back ? register_bit(rn) : 0);
	} else if (rn == ARM_PC && is_load) {
		emit_literal(out, words == 1 ? rt : ZERO_REGISTER,
			     out->address + 8 + (int64_t)offset, words == 2 ? 8 : 4);
		out->clobbers = words == 1 ? 0 : loaded;
	} else {
		emit_transfer(out, is_load, rn, offset, pre_indexed, writes_back);
		for (unsigned i = 0; i < words; i++)
			emit_transferred(out, rt + i);
		out->clobbers = words ? 0 : loaded;
	}
}

static void decode_multiply_or_extra_transfer(uint32_t word, struct arm_instruction *out)
{
	unsigned kind = bits(word, 6, 5);
	bool is_double = !bit(word, 20) && kind >= 2;

	if (kind) {
		decode_single_transfer(word, is_double ? kind == 2 : bit(word, 20),
				       is_double ? 2 : 0, bit(word, 22),
				       bits(word, 11, 8) << 4 | bits(word, 3, 0), out);
	} else if (bit(word, 24)) { /* swap, exclusive, acquire and release */
		if (bits(word, 15, 12) != ARM_PC)
			emit_clobber(out, bits(word, 15, 12));
		if (bits(word, 23, 20) == 0xb)
			emit_clobber(out, bits(word, 15, 12) + 1);
	} else {
		out->sets_flags = bit(word, 20);
		emit_clobber(out, bits(word, 19, 16));
		if (bit(word, 23) || bits(word, 22, 21) == 2)
			emit_clobber(out, bits(word, 15, 12));
	}
}

static void decode_wide_move_or_hint(uint32_t word, struct arm_instruction *out)
{
	uint32_t half = bits(word, 19, 16) << 12 | bits(word, 11, 0);

	if (bit(word, 21))
		out->sets_flags = bits(word, 19, 16);
	else if (bit(word, 22))
		emit_set_half(out, bits(word, 15, 12), half);
	else
		emit_constant(out, bits(word, 15, 12), half);
}

static void decode_media(uint32_t word, struct arm_instruction *out)
{
	unsigned group = bits(word, 24, 20);

	if (group == 0x1f && bits(word, 7, 5) == 7) { /* udf */
		out->flow = FLOW_TRAP;
	} else if (group >= 0x10 && group <= 0x18) { /* multiplies and divides */
		emit_clobber(out, bits(word, 19, 16));
		if (group == 0x14)
			emit_clobber(out, bits(word, 15, 12));
	} else {
		emit_clobber(out, bits(word, 15, 12));
	}
}

static int32_t branch_distance(uint32_t word)
{
	return 8 + 4 * sign_extend(bits(word, 23, 0), 24);
}

static void decode_unconditional(uint32_t word, struct arm_instruction *out)
{
	if (bits(word, 27, 25) == 5) { /* blx */
		emit_flow_to(out, FLOW_CALL, out->address,
			     branch_distance(word) + 2 * bit(word, 24));
		out->exchanges = true;
	} else if ((word & 0x0f100000) == 0x04000000) {
		decode_vector_load_store(word, out);
	} else if (bits(word, 27, 24) == 0xf || bits(word, 27, 25) == 4 || !bits(word, 27, 25)) {
		out->flow = FLOW_INVALID;
	}
}

void decode_a32(uint32_t word, struct arm_instruction *out)
{
	bool is_test_without_flags = (word & 0x01900000) == 0x01000000;

	if (bits(word, 31, 28) == 0xf) {
		decode_unconditional(word, out);
		return;
	}
	out->condition = bits(word, 31, 28);
	switch (bits(word, 27, 25)) {
	case 0:
		if (!word)
			out->flow = FLOW_INVALID;
		else if (bit(word, 7) && bit(word, 4))
			decode_multiply_or_extra_transfer(word, out);
		else if (is_test_without_flags)
			decode_miscellaneous(word, out);
		else
			decode_data_processing(word, out);
		break;
	case 1:
		if (is_test_without_flags)
			decode_wide_move_or_hint(word, out);
		else
			decode_data_processing(word, out);
		break;
	case 2:
	case 3:
		if (bit(word, 25) && bit(word, 4))
			decode_media(word, out);
		else
			decode_single_transfer(word, bit(word, 20), !bit(word, 22), !bit(word, 25),
					       bits(word, 11, 0), out);
		break;
	case 4:
		decode_load_store_multiple(word, out);
		if (bit(word, 22)) /* the user mode's registers, from another mode */
			out->flow = FLOW_INVALID;
		break;
	case 5:
		emit_flow_to(out, bit(word, 24) ? FLOW_CALL : FLOW_BRANCH, out->address,
			     branch_distance(word));
		break;
	default:
		if (bits(word, 27, 24) == 0xf) /* svc */
			emit_clobber(out, 0);
		else
			decode_coprocessor(word, out->address + 8, out);
	}
}
