/* The A64 instruction set. Constants are followed in their low 32 bits, enough for any frame. */
#include "decoders.h"
#include "emit.h"

#define A64_PUSH_X16_LR 0xa9bf7bf0U /* opens the PLT's header */
#define TAG_GRANULE 16

/* In most operands, 31 is the zero register and not sp. */
static unsigned general(uint32_t number)
{
	return number == A64_SP ? ZERO_REGISTER : number;
}

static void decode_address(uint32_t word, struct arm_instruction *out)
{
	int64_t distance = sign_extend(bits(word, 23, 5) << 2 | bits(word, 30, 29), 21);

	if (bit(word, 31))
		out->target = (out->address & ~0xfffULL) + (uint64_t)(distance * 4096);
	else
		out->target = out->address + (uint64_t)distance;
	emit_constant(out, general(bits(word, 4, 0)), (uint32_t)out->target);
}

static void decode_wide_move(uint32_t word, struct arm_instruction *out)
{
	unsigned rd = general(bits(word, 4, 0)), position = bits(word, 22, 21);
	uint32_t half = bits(word, 20, 5);
	bool keeps = bits(word, 30, 29) == 3;

	if (position > 1 || (keeps && !position))
		emit_clobber(out, rd);
	else if (keeps)
		emit_set_half(out, rd, half);
	else
		emit_constant(out, rd, (half << 16 * position) ^ (bit(word, 30) ? 0 : UINT32_MAX));
}

static void decode_with_immediate(uint32_t word, struct arm_instruction *out)
{
	unsigned rd = bits(word, 4, 0);

	switch (bits(word, 25, 23)) {
	case 0:
	case 1:
		decode_address(word, out);
		break;
	case 2:
		if (!bit(word, 31))
			emit_clobber(out, general(rd));
		else
			emit_add(out, bit(word, 29) ? general(rd) : rd, bits(word, 9, 5),
				 signed_by(!bit(word, 30), bits(word, 21, 10)
								   << 12 * bit(word, 22)));
		break;
	case 3: /* addg and subg change a tag as well; the rest take a minimum or a maximum */
		if (bit(word, 22))
			emit_clobber(out, general(rd));
		else
			emit_add(out, rd, bits(word, 9, 5),
				 signed_by(!bit(word, 30), TAG_GRANULE * bits(word, 21, 16)));
		break;
	case 4: /* logical, which is how sp gets realigned */
		emit_clobber(out, bits(word, 30, 29) == 3 ? general(rd) : rd);
		break;
	case 5:
		decode_wide_move(word, out);
		break;
	default:
		emit_clobber(out, general(rd));
	}
}

static void decode_with_registers(uint32_t word, struct arm_instruction *out)
{
	unsigned rd = bits(word, 4, 0), rn = bits(word, 9, 5), rm = general(bits(word, 20, 16));

	if ((word & 0xffe0ffe0) == 0xaa0003e0) /* mov */
		emit_add(out, general(rd), rm, 0);
	else if ((word & 0xbfe00000) == 0x8b200000) /* add, sub: the forms that take sp */
		emit_add_scaled(out, rd, rn, rm,
				signed_by(!bit(word, 30), 1U << bits(word, 12, 10)));
	else if ((word & 0xffe003ff) == 0xeb2003ff) /* cmp sp: a loop that moves sp to probe it */
		emit_clobber(out, A64_SP);
	else if ((word & 0xffe0fc00) == 0x9ac01000) /* irg: the same address with a new tag */
		emit_add(out, rd, rn, 0);
	else if ((word & 0x1fe00000) != 0x1a400000 && /* ccmp has no result */
		 (word & 0xffff001f) != 0xdac1001e)   /* lr is signed, checked or stripped */
		emit_clobber(out, general(rd));
}

/* The linker's stubs, and tail calls under BTI, jump through x16 or x17. So can a switch. */
static bool is_veneer(const struct code *code, uint64_t address, unsigned via)
{
	bool follows_register_sum = bits(fetch32(code, address - 4), 31, 24) == 0x8b;

	return (via == 16 || via == 17) && !follows_register_sum &&
	       fetch32(code, address - 16) != A64_PUSH_X16_LR;
}

static void decode_branch_to_register(const struct code *code, uint32_t word,
				      struct arm_instruction *out)
{
	unsigned via = bits(word, 9, 5);

	switch (bits(word, 23, 21)) {
	case 0:
		emit_flow_via(out, is_veneer(code, out->address, via) ? FLOW_VENEER : FLOW_JUMP,
			      general(via));
		break;
	case 1:
		out->flow = FLOW_INDIRECT_CALL;
		break;
	case 2: /* ret, retaa, retab */
		emit_flow_via(out, FLOW_RETURN, bit(word, 11) ? A64_LR : general(via));
		break;
	default:
		out->flow = FLOW_INVALID;
	}
}

static void emit_conditional_branch(struct arm_instruction *out, int32_t instructions)
{
	emit_flow_to(out, FLOW_BRANCH, out->address, 4 * instructions);
	out->condition = REGISTER_TEST;
}

/* Signing and authenticating lr are hints here: it stays the return address. */
static void decode_control(const struct code *code, uint32_t word, struct arm_instruction *out)
{
	if (bits(word, 30, 29) == 0)
		emit_flow_to(out, bit(word, 31) ? FLOW_CALL : FLOW_BRANCH, out->address,
			     4 * sign_extend(bits(word, 25, 0), 26));
	else if (bits(word, 30, 25) == 0x1b) /* tbz, tbnz */
		emit_conditional_branch(out, sign_extend(bits(word, 18, 5), 14));
	else if (bits(word, 30, 25) == 0x1a || bits(word, 31, 24) == 0x54)
		emit_conditional_branch(out, sign_extend(bits(word, 23, 5), 19));
	else if (bits(word, 30, 25) == 0x3a) /* compare and branch */
		emit_conditional_branch(out, sign_extend(bits(word, 13, 5), 9));
	else if ((word & 0xffc0001f) == 0x5500001f) /* retaasppc, retabsppc */
		emit_flow_via(out, FLOW_RETURN, A64_LR);
	else if (bits(word, 31, 25) == 0x6b)
		decode_branch_to_register(code, word, out);
	else if ((word & 0xffe0001f) == 0xd4000001) /* svc */
		emit_clobber(out, 0);
	else if (bits(word, 31, 24) != 0xd5)
		out->flow = FLOW_TRAP;
	else if (bit(word, 21)) /* mrs */
		emit_clobber(out, general(bits(word, 4, 0)));
}

static void decode_pair(uint32_t word, struct arm_instruction *out)
{
	bool is_vector = bit(word, 26), is_load = bit(word, 22);
	unsigned kind = bits(word, 31, 30), first = general(bits(word, 4, 0));
	unsigned second = general(bits(word, 14, 10));
	bool stores_tag = !is_vector && !is_load && kind == 1; /* stgp */
	int32_t size = stores_tag ? TAG_GRANULE : 4 << (is_vector ? kind : kind / 2);

	emit_transfer(out, is_load, bits(word, 9, 5), size * sign_extend(bits(word, 21, 15), 7),
		      bits(word, 24, 23) != 1, bit(word, 23));
	if (!is_vector && kind == 2) {
		emit_transferred(out, first);
		emit_transferred(out, second);
	} else if (!is_vector && is_load) {
		out->clobbers = register_bit(first) | register_bit(second);
	}
}

static void decode_single_transfer(uint32_t word, struct arm_instruction *out)
{
	unsigned rt = general(bits(word, 4, 0)), rn = bits(word, 9, 5), kind = bits(word, 23, 22);
	bool is_vector = bit(word, 26), is_wide = bits(word, 31, 30) == 3;
	bool is_prefetch = is_wide && kind == 2, is_load = kind && !is_prefetch;

	if (bit(word, 24)) {
		emit_transfer(out, is_load, rn, (int32_t)(bits(word, 21, 10) << bits(word, 31, 30)),
			      true, false);
	} else if (!bit(word, 21)) {
		emit_transfer(out, is_load, rn, sign_extend(bits(word, 20, 12), 9),
			      bits(word, 11, 10) != 1, bit(word, 10));
	} else { /* with a register as the offset, or atomic */
		if (!is_vector && (is_load || bits(word, 11, 10) != 2))
			emit_clobber(out, rt);
		if (!is_vector && bits(word, 11, 10) == 3) /* ldraa and ldrab, moving the base */
			emit_clobber(out, rn);
		return;
	}
	if (is_vector || is_prefetch)
		return;
	if (is_wide)
		emit_transferred(out, rt);
	else if (is_load)
		emit_clobber(out, rt);
}

/* Memory tags, copies and fills, and the ordered accesses that take an offset. */
static void decode_extended_transfer(uint32_t word, struct arm_instruction *out)
{
	unsigned rt = general(bits(word, 4, 0)), rn = bits(word, 9, 5), form = bits(word, 11, 10);

	if (bits(word, 31, 24) == 0xd9 && bit(word, 21) && form) { /* stg and its kin */
		emit_transfer(out, false, rn, TAG_GRANULE * sign_extend(bits(word, 20, 12), 9),
			      form != 1, bit(word, 10));
		return;
	}
	if (!bit(word, 21) && form) /* cpy and set; ldiapp, stilp and others that move their base */
		out->clobbers = register_bit(form == 1 ? general(rn) : rn) |
				register_bit(general(bits(word, 20, 16)));
	if (form == 1 || (!bit(word, 26) && bits(word, 23, 22)))
		emit_clobber(out, rt);
}

/* Those of SVE and SME that give a general register a value that goes with the vector length. */
static void decode_scalable(uint32_t word, struct arm_instruction *out)
{
	unsigned rd = bits(word, 4, 0);

	if ((word & 0xffa0f000) == 0x04205000) /* addvl, addpl, addsvl, addspl */
		emit_clobber(out, rd);
	else if ((word & 0xfffff000) == 0x04bf5000 || /* rdvl, rdsvl */
		 (word & 0xff20e000) == 0x0420e000 || /* cntd, incd and their kin */
		 (word & 0xff38c000) == 0x25208000 || /* cntp */
		 (word & 0xff38f800) == 0x25288800 || /* incp and its kin */
		 (word & 0xff2ee000) == 0x0520a000)   /* lasta, clasta and their kin */
		emit_clobber(out, general(rd));
}

static void decode_load_store(uint32_t word, struct arm_instruction *out)
{
	unsigned rt = general(bits(word, 4, 0));

	if (bits(word, 29, 28) == 3) {
		decode_single_transfer(word, out);
	} else if (bits(word, 29, 28) == 2) {
		decode_pair(word, out);
	} else if (bit(word, 28) && bit(word, 24)) {
		decode_extended_transfer(word, out);
	} else if (bit(word, 26)) {
		if (!bit(word, 28) && bit(word, 23)) /* vector structures, moving the base */
			emit_clobber(out, bits(word, 9, 5));
	} else if (bit(word, 28)) { /* literal */
		if (bits(word, 31, 30) != 3)
			emit_clobber(out, rt);
	} else { /* exclusive, acquire and release, compare and swap */
		emit_clobber(out, general(bits(word, 20, 16)));
		if (bit(word, 22))
			out->clobbers |=
				register_bit(rt) | register_bit(general(bits(word, 14, 10)));
	}
}

static void decode_vector(uint32_t word, struct arm_instruction *out)
{
	bool converts = (word & 0x5f20fc00) == 0x1e200000 || (word & 0x5f200000) == 0x1e000000;
	unsigned opcode = bits(word, 18, 16);
	bool from_general = opcode == 2 || opcode == 3 || opcode == 7;

	if ((converts && !from_general) || (word & 0xbfe0ec00) == 0x0e002c00) /* smov, umov */
		emit_clobber(out, general(bits(word, 4, 0)));
}

void decode_a64(const struct code *code, uint32_t word, struct arm_instruction *out)
{
	if (bits(word, 28, 26) == 4)
		decode_with_immediate(word, out);
	else if (bits(word, 28, 26) == 5)
		decode_control(code, word, out);
	else if (bit(word, 27) && !bit(word, 25))
		decode_load_store(word, out);
	else if (bits(word, 27, 25) == 5)
		decode_with_registers(word, out);
	else if (bits(word, 27, 25) == 7)
		decode_vector(word, out);
	else if (bits(word, 28, 25) == 2)
		decode_scalable(word, out);
	else if (!bit(word, 31) || bits(word, 28, 25)) /* not SME either */
		out->flow = FLOW_INVALID;
}
