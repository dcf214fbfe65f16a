/* Thumb's 16-bit instructions. */
#include "aarch32.h"
#include "decoders.h"
#include "emit.h"

#define MULTIPLE_LOADS (1U << 20)
#define MULTIPLE_WRITES_BACK (1U << 21)
#define MULTIPLE_UPWARD (1U << 23)
#define MULTIPLE_BEFORE (1U << 24)

static uint64_t literal_address(uint16_t half, const struct arm_instruction *out)
{
	return ((out->address + 4) & ~3ULL) + 4 * bits(half, 7, 0);
}

static void decode_shift_or_sum(uint16_t half, struct arm_instruction *out)
{
	unsigned rd = bits(half, 2, 0), rn = bits(half, 5, 3), operand = bits(half, 8, 6);

	if (!half)
		out->flow = FLOW_INVALID;
	else if (!bits(half, 12, 6))
		emit_add(out, rd, rn, 0);
	else if (!bits(half, 12, 11))
		emit_add_scaled(out, rd, ZERO_REGISTER, rn, 1U << bits(half, 10, 6));
	else if (bits(half, 12, 11) != 3)
		emit_clobber(out, rd);
	else if (bit(half, 10))
		emit_add(out, rd, rn, signed_by(!bit(half, 9), operand));
	else
		emit_add_scaled(out, rd, rn, operand, signed_by(!bit(half, 9), 1));
}

static void decode_with_immediate(uint16_t half, struct arm_instruction *out)
{
	unsigned rd = bits(half, 10, 8), value = bits(half, 7, 0);

	if (bit(half, 12))
		emit_add(out, rd, rd, signed_by(!bit(half, 11), value));
	else if (bit(half, 11))
		emit_comparison(out, rd, value);
	else
		emit_constant(out, rd, value);
}

static void decode_data_processing(uint16_t half, struct arm_instruction *out)
{
	unsigned opcode = bits(half, 9, 6);

	if (opcode == 9) /* neg */
		emit_add_scaled(out, bits(half, 2, 0), ZERO_REGISTER, bits(half, 5, 3), UINT32_MAX);
	else if (opcode >= 8 && opcode <= 11)
		out->sets_flags = true;
	else
		emit_clobber(out, bits(half, 2, 0));
}

static void decode_high_registers(uint16_t half, struct arm_instruction *out)
{
	unsigned rd = bit(half, 7) << 3 | bits(half, 2, 0), rm = bits(half, 6, 3);

	switch (bits(half, 9, 8)) {
	case 0:
		emit_add_scaled(out, rd, rd, rm, 1);
		break;
	case 1:
		out->sets_flags = true;
		break;
	case 2:
		emit_add(out, rd, rm, 0);
		break;
	default:
		if (bits(half, 2, 0)) {
			out->flow = FLOW_INVALID;
		} else if (bit(half, 7)) {
			out->flow = FLOW_INDIRECT_CALL;
		} else if (half == T16_BX_PC) {
			emit_flow_to(out, FLOW_BRANCH, out->address, 4);
			out->exchanges = true;
		} else {
			emit_flow_via(out, rm == ARM_LR ? FLOW_RETURN : FLOW_JUMP, rm);
		}
	}
}

static void decode_word_transfer(uint16_t half, unsigned rt, unsigned base, unsigned words,
				 struct arm_instruction *out)
{
	emit_transfer(out, bit(half, 11), base, (int32_t)(4 * words), true, false);
	emit_transferred(out, rt);
}

/* As the 32-bit encoding of the same instruction. */
static void decode_multiple(bool is_load, unsigned base, uint32_t list, struct arm_instruction *out)
{
	uint32_t word = base << 16 | list | (is_load ? MULTIPLE_LOADS : 0);

	word |= base == ARM_SP && !is_load ? MULTIPLE_BEFORE : MULTIPLE_UPWARD;
	if (!is_load || !bit(list, base))
		word |= MULTIPLE_WRITES_BACK;
	decode_load_store_multiple(word, out);
}

static void decode_miscellaneous(uint16_t half, struct arm_instruction *out)
{
	uint32_t list = bits(half, 7, 0);

	if (!bits(half, 11, 8)) {
		emit_add(out, ARM_SP, ARM_SP, signed_by(!bit(half, 7), 4 * bits(half, 6, 0)));
	} else if (!bit(half, 10) && bit(half, 8)) { /* cbz, cbnz */
		emit_flow_to(out, FLOW_BRANCH, out->address,
			     4 + 64 * bit(half, 9) + 2 * bits(half, 7, 3));
		out->condition = REGISTER_TEST;
	} else if (bits(half, 11, 9) == 2) {
		decode_multiple(false, ARM_SP, list | bits(half, 8, 8) << ARM_LR, out);
	} else if (bits(half, 11, 9) == 6) {
		decode_multiple(true, ARM_SP, list | bits(half, 8, 8) << ARM_PC, out);
	} else if (bits(half, 10, 8) == 2) { /* extend, reverse */
		emit_clobber(out, bits(half, 2, 0));
	} else if (bits(half, 11, 8) == 0xf) { /* it, hints */
		if (bits(half, 3, 0))
			out->it_state = list;
	} else {
		out->flow = bits(half, 11, 8) == 0xe ? FLOW_TRAP : FLOW_INVALID;
	}
}

static void decode_conditional_branch(uint16_t half, struct arm_instruction *out)
{
	unsigned condition = bits(half, 11, 8);

	if (condition == 0xf) { /* svc */
		emit_clobber(out, 0);
	} else if (condition == 0xe) { /* udf */
		out->flow = FLOW_TRAP;
	} else {
		emit_flow_to(out, FLOW_BRANCH, out->address, 4 + 2 * sign_extend(half & 0xff, 8));
		out->condition = condition;
	}
}

void decode_t16(uint16_t half, bool in_it_block, struct arm_instruction *out)
{
	unsigned low = bits(half, 2, 0), high = bits(half, 10, 8);

	out->sets_flags = half < 0x4400 && !in_it_block;
	switch (half >> 12) {
	case 0x0:
	case 0x1:
		decode_shift_or_sum(half, out);
		break;
	case 0x2:
	case 0x3:
		decode_with_immediate(half, out);
		break;
	case 0x4:
		if (bit(half, 11))
			emit_literal(out, high, literal_address(half, out), 4);
		else if (bit(half, 10))
			decode_high_registers(half, out);
		else
			decode_data_processing(half, out);
		break;
	case 0x5: /* with a register as the offset */
		if (bits(half, 11, 9) >= 3)
			emit_clobber(out, low);
		break;
	case 0x6:
		decode_word_transfer(half, low, bits(half, 5, 3), bits(half, 10, 6), out);
		break;
	case 0x7:
	case 0x8: /* bytes and halfwords */
		if (bit(half, 11))
			emit_clobber(out, low);
		break;
	case 0x9:
		decode_word_transfer(half, high, ARM_SP, bits(half, 7, 0), out);
		break;
	case 0xa:
		if (bit(half, 11))
			emit_add(out, high, ARM_SP, 4 * bits(half, 7, 0));
		else
			emit_constant(out, high, (uint32_t)literal_address(half, out));
		break;
	case 0xb:
		decode_miscellaneous(half, out);
		break;
	case 0xc:
		decode_multiple(bit(half, 11), high, bits(half, 7, 0), out);
		break;
	case 0xd:
		decode_conditional_branch(half, out);
		break;
	default:
		emit_flow_to(out, FLOW_BRANCH, out->address, 4 + 2 * sign_extend(half & 0x7ff, 11));
	}
}
