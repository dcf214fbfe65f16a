/* Fetches an instruction, and hands it to the decoder of its instruction set. */
#include "decoders.h"
#include "emit.h"

#define A32_MOV_LR_PC 0x01a0e00fU /* without its condition */
#define T16_ADD_LR 0x4486	  /* without its operand */
#define LONGEST_IT_BLOCK 14	  /* bytes from the IT to the block's last instruction */
#define LONGEST_PREFIX_RUN 64

static uint32_t registers_written(const struct arm_instruction *instruction)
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

static bool is_return(const struct arm_instruction *jump)
{
	if (jump->operation == OP_LOAD)
		return jump->count > 1 || (jump->base == ARM_SP && jump->writeback > 0);
	return jump->operation == OP_ADD && jump->base == ARM_LR;
}

static bool is_veneer(const struct arm_instruction *jump)
{
	if (jump->operation == OP_LOAD)
		return jump->base == ARM_IP && jump->writeback == jump->offset;
	if (jump->operation == OP_ADD) /* to a kernel helper in [vectors] */
		return jump->offset && jump->base < ARM_SP;
	return jump->operation == OP_LITERAL;
}

/* Any instruction that writes the pc is a jump of some kind. */
static void classify_pc_write(struct arm_instruction *out)
{
	emit_flow_via(out, FLOW_JUMP, ARM_PC);
	if (is_return(out))
		out->flow = FLOW_RETURN;
	else if (is_veneer(out))
		out->flow = FLOW_VENEER;
}

/* Before ARMv5 there was no blx, and the kernel's helpers are still called without it. */
static void classify_manual_call(const struct code *code, struct arm_instruction *out)
{
	if (out->flow != FLOW_JUMP && out->flow != FLOW_VENEER && out->flow != FLOW_RETURN)
		return;
	if (bits(fetch32(code, out->address - 4), 27, 0) == A32_MOV_LR_PC)
		out->flow = FLOW_INDIRECT_CALL;
}

/* gcc may compute the target of a switch in lr, like in any other register. */
static void classify_switch_by_lr(const struct code *code, struct arm_instruction *out)
{
	if (out->flow == FLOW_RETURN && out->via == ARM_LR &&
	    (fetch16(code, out->address - 2) & 0xff87) == T16_ADD_LR)
		out->flow = FLOW_JUMP;
}

static void classify_transfer(const struct code *code, enum isa isa, struct arm_instruction *out)
{
	if (out->flow == FLOW_NEXT)
		classify_pc_write(out);
	if (isa == ISA_A32)
		classify_manual_call(code, out);
	else
		classify_switch_by_lr(code, out);
}

static bool is_wide_prefix(uint16_t half)
{
	return half >= 0xe800;
}

static uint8_t advance_it_state(uint8_t state)
{
	return state & 7 ? (state & 0xe0) | (state << 1 & 0x1f) : 0;
}

static void decode_thumb(struct cursor *bytes, uint8_t it_state, struct arm_instruction *out)
{
	uint16_t first = cursor_u16(bytes);

	if (it_state) {
		out->condition = it_state >> 4;
		out->it_state = advance_it_state(it_state);
	}
	if (is_wide_prefix(first)) {
		decode_t32((uint32_t)first << 16 | cursor_u16(bytes), out);
	} else {
		out->size = 2;
		decode_t16(first, it_state, out);
	}
}

/* An initializer becomes a call of memset(), which on 32-bit ARM costs as much as the decoding. */
static void start_instruction(struct arm_instruction *out, uint64_t address)
{
	out->address = address;
	out->target = 0;
	out->operation = OP_NONE;
	out->flow = FLOW_NEXT;
	out->offset = out->writeback = 0;
	out->clobbers = 0;
	out->result = out->base = out->index = out->via = 0;
	out->size = 4;
	out->condition = ALWAYS;
	out->it_state = out->count = 0;
	out->sets_flags = out->exchanges = false;
}

void instruction_decode(const struct code *code, enum isa isa, uint64_t address, uint8_t it_state,
			struct arm_instruction *instruction)
{
	struct cursor bytes = code_cursor(code, address, code->big_endian_instructions);

	start_instruction(instruction, address);
	if (isa == ISA_THUMB)
		decode_thumb(&bytes, it_state, instruction);
	else if (isa == ISA_A32)
		decode_a32(cursor_u32(&bytes), instruction);
	else
		decode_a64(code, cursor_u32(&bytes), instruction);
	instruction->writes = registers_written(instruction);
	if ((instruction->flow != FLOW_NEXT || bit(instruction->writes, ARM_PC)) && isa != ISA_A64)
		classify_transfer(code, isa, instruction);
	if (bytes.failed || (unsigned)address & (isa_alignment(isa) - 1))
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
