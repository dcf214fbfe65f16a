#include "arch/arm/landmarks.h"

#include "arch/arm/state.h"

#define PROLOGUE_LEAD 16 /* bytes between two instructions of one prologue */
#define LONGEST_PROLOGUE 128
#define LLD_FILLER 0xd4d4d4d4U
#define MODE_WINDOW 12 /* words on each side of the pc */

bool saves_lr(const struct instruction *instruction, enum isa isa)
{
	const struct convention *convention = convention_of(isa);

	return instruction->operation == OP_STORE && instruction->base == convention->sp &&
	       (isa == ISA_A64 || instruction->writeback < 0) &&
	       memchr(instruction->list, convention->lr, instruction->count);
}

bool saves_lr_at(const struct code *code, enum isa isa, uint64_t address)
{
	struct instruction instruction;

	instruction_decode(code, isa, address, 0, &instruction);
	return instruction.flow == FLOW_NEXT && instruction.condition == ALWAYS &&
	       saves_lr(&instruction, isa) &&
	       (isa != ISA_THUMB || thumb_starts_instruction(code, address));
}

static bool opens_frame(const struct instruction *instruction, enum isa isa)
{
	unsigned sp = convention_of(isa)->sp;

	if (instruction->base != sp)
		return false;
	if (instruction->operation == OP_STORE)
		return instruction->writeback < 0 || isa == ISA_A64;
	if (instruction->operation == OP_ADD_SCALED)
		return instruction->result == sp;
	return instruction->operation == OP_ADD &&
	       (instruction->result == sp ? instruction->offset < 0
					  : isa == ISA_A32 && instruction->result == ARM_IP);
}

/* Arguments are pushed, and on AArch64 the frame is made, before lr is saved. */
uint64_t prologue_start(const struct code *code, enum isa isa, uint64_t save)
{
	uint64_t start = save;

	for (uint64_t address = save - isa_alignment(isa); start - address <= PROLOGUE_LEAD;
	     address -= isa_alignment(isa)) {
		struct instruction earlier;

		if (isa == ISA_THUMB && !thumb_starts_instruction(code, address))
			continue;
		instruction_decode(code, isa, address, 0, &earlier);
		if (earlier.flow != FLOW_NEXT || save - address > LONGEST_PROLOGUE)
			break;
		if (opens_frame(&earlier, isa))
			start = address;
	}
	return start;
}

unsigned padding_size(const struct code *code, enum isa isa, uint64_t address)
{
	uint32_t word = fetch32(code, address);
	uint16_t half = fetch16(code, address);

	if (!code_holds(code, address, isa_alignment(isa)))
		return 0;
	if (isa == ISA_A64)
		return !word || word == 0xd503201f ? 4 : 0;
	if (address % 4 == 0 && (word == 0xe320f000 || word == 0xe1a00000))
		return 4;
	if (half == 0xf3af && fetch16(code, address + 2) == 0x8000)
		return 4;
	if (isa == ISA_A32)
		return !word || word == LLD_FILLER ? 4 : 0;
	return !half || half == 0xbf00 || half == 0x46c0 || half == (uint16_t)LLD_FILLER ? 2 : 0;
}

/*
 * Most A32 instructions are unconditional, so their top four bits are 0xe. About one word of Thumb
 * code in eight looks like that.
 */
bool isa_is_plausible(const struct code *code, uint64_t pc, enum isa isa)
{
	unsigned before = 0, after = 0;

	if (isa == ISA_THUMB && pc % 4)
		return true;
	for (unsigned i = 0; i < MODE_WINDOW; i++) {
		before += fetch32(code, pc - 4 * (i + 1)) >> 28 == ALWAYS;
		after += fetch32(code, pc + 4 * i) >> 28 == ALWAYS;
	}
	if (isa == ISA_THUMB)
		return MIN(before, after) < MODE_WINDOW * 2 / 3;
	return MAX(before, after) >= MODE_WINDOW / 3;
}
