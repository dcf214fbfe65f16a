#include "aarch32.h"

#include "emit.h"

void decode_load_store_multiple(uint32_t word, struct arm_instruction *out)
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

void decode_coprocessor(uint32_t word, uint64_t pc, struct arm_instruction *out)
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

void decode_vector_load_store(uint32_t word, struct arm_instruction *out)
{
	if (bits(word, 3, 0) != ARM_PC)
		emit_clobber(out, bits(word, 19, 16));
}
