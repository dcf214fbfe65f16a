#include "landmarks.h"

#include "arch/arm/decode/literals.h"
#include "frame_state.h"

#define PROLOGUE_LEAD 16 /* bytes between two instructions of one prologue */
#define LONGEST_PROLOGUE 128
#define ARGUMENT_REGISTERS_SIZE 16 /* r0 to r3 */
#define OPENING_WORDS 4
#define MODE_WINDOW 12 /* words on each side of the pc */

static bool saves_lr(const struct arm_instruction *instruction, enum isa isa)
{
	const struct convention *convention = convention_of(isa);

	return instruction->operation == OP_STORE && instruction->base == convention->sp &&
	       (isa == ISA_A64 || instruction->writeback < 0) &&
	       memchr(instruction->list, convention->lr, instruction->count);
}

static bool is_literal(const struct code *code, enum isa isa, uint64_t address)
{
	return is_literal_pool(code, isa, address & ~3ULL, code->elf_vaddr);
}

/* ARMv5's Thumb saves high registers by way of lr, and any compiler may spill from it. */
static bool follows_write_of_lr(const struct code *code, enum isa isa, uint64_t address)
{
	for (unsigned back = isa_alignment(isa); back <= PROLOGUE_LEAD;
	     back += isa_alignment(isa)) {
		struct arm_instruction earlier;

		instruction_decode(code, isa, address - back, 0, &earlier);
		if (earlier.flow != FLOW_NEXT)
			break;
		if (earlier.operation == OP_ADD && earlier.result == convention_of(isa)->lr)
			return true;
	}
	return false;
}

/* The quick test of a long search: push in Thumb's 16 bits, else anything with sp as its base. */
static bool may_store_on_stack(const struct code *code, enum isa isa, uint64_t address)
{
	uint16_t half = fetch16(code, address);

	if (isa == ISA_THUMB)
		return half >> 8 == 0xb5 || (half >= 0xe800 && bits(half, 3, 0) == ARM_SP);
	return isa == ISA_A32 ? bits(fetch32(code, address), 19, 16) == ARM_SP
			      : bits(fetch32(code, address), 9, 5) == A64_SP;
}

bool saves_lr_at(const struct code *code, enum isa isa, uint64_t address)
{
	struct arm_instruction instruction;

	if (!may_store_on_stack(code, isa, address))
		return false;
	instruction_decode(code, isa, address, 0, &instruction);
	return instruction.flow == FLOW_NEXT && instruction.condition == ALWAYS &&
	       saves_lr(&instruction, isa) &&
	       (isa != ISA_THUMB || thumb_starts_instruction(code, address)) &&
	       !follows_write_of_lr(code, isa, address) && !is_literal(code, isa, address);
}

static bool opens_frame(const struct arm_instruction *instruction, enum isa isa)
{
	unsigned sp = convention_of(isa)->sp;

	if (instruction->base != sp)
		return false;
	if (isa == ISA_A64)
		return instruction->operation == OP_STORE ||
		       (instruction->operation != OP_LOAD && instruction->result == sp);
	if (instruction->operation == OP_STORE)
		return instruction->writeback < 0 &&
		       instruction->writeback >= -ARGUMENT_REGISTERS_SIZE;
	if (instruction->operation != OP_ADD)
		return false;
	if (instruction->result == sp)
		return instruction->offset < 0 && instruction->offset >= -ARGUMENT_REGISTERS_SIZE;
	return isa == ISA_A32 && instruction->result == ARM_IP;
}

/* Arguments are pushed, and on AArch64 the frame is made, before lr is saved. */
uint64_t prologue_start(const struct code *code, enum isa isa, uint64_t save)
{
	uint64_t start = save;

	for (uint64_t address = save - isa_alignment(isa); start - address <= PROLOGUE_LEAD;
	     address -= isa_alignment(isa)) {
		struct arm_instruction earlier;

		if (isa == ISA_THUMB && !thumb_starts_instruction(code, address))
			continue;
		instruction_decode(code, isa, address, 0, &earlier);
		if (earlier.flow != FLOW_NEXT || save - address > LONGEST_PROLOGUE)
			break;
		if (opens_frame(&earlier, isa) && !is_literal(code, isa, address))
			start = address;
	}
	return start;
}

enum lr_use first_use_of_lr(const struct code *code, enum isa isa, uint64_t address)
{
	unsigned lr = convention_of(isa)->lr;
	struct arm_instruction next = {0};

	for (uint64_t at = address; at - address < LONGEST_PROLOGUE; at += next.size) {
		instruction_decode(code, isa, at, next.it_state, &next);
		if (bit(next.writes, lr))
			break;
		if (next.flow == FLOW_RETURN && next.via == lr)
			return LR_RETURNED_TO;
		if (next.flow != FLOW_NEXT &&
		    !(next.flow == FLOW_BRANCH && next.condition != ALWAYS))
			break;
		if (saves_lr(&next, isa))
			return LR_SAVED;
	}
	return LR_UNUSED;
}

/*
 * Nearly all A32 instructions are unconditional, or NEON, or branches to a near place. About one
 * word of Thumb code in six looks like one of those.
 */
static bool is_typical_a32(uint32_t word)
{
	unsigned top = word >> 24, branch = bits(word, 27, 16);

	return top >> 4 == ALWAYS || (top >= 0xf2 && top <= 0xf5) || branch == 0xa00 ||
	       branch == 0xaff;
}

static unsigned count_a32_words(const struct code *code, uint64_t start, unsigned words)
{
	unsigned count = 0;

	for (unsigned i = 0; i < words; i++)
		count += is_typical_a32(fetch32(code, start + 4 * i));
	return count;
}

static bool count_fits(unsigned count, enum isa isa)
{
	return isa == ISA_THUMB ? count < MODE_WINDOW * 2 / 3 : count >= MODE_WINDOW / 3;
}

bool isa_fits_from(const struct code *code, uint64_t start, enum isa isa)
{
	return start % isa_alignment(isa) == 0 &&
	       count_fits(count_a32_words(code, align_up(start, 4), MODE_WINDOW), isa);
}

/* A jump table or a short function's literals can make the rest of the window look like Thumb. */
bool starts_as_a32(const struct code *code, uint64_t start)
{
	return start % 4 == 0 && count_a32_words(code, start, OPENING_WORDS) == OPENING_WORDS;
}

bool isa_fits_around(const struct code *code, uint64_t pc, enum isa isa)
{
	return pc % 4 ? isa == ISA_THUMB
		      : isa_fits_from(code, pc, isa) ||
				isa_fits_from(code, pc - 4 * MODE_WINDOW, isa);
}

enum isa isa_likelier_around(const struct code *code, uint64_t pc)
{
	if (pc % 4)
		return ISA_THUMB;
	return count_a32_words(code, pc - 4 * MODE_WINDOW, 2 * MODE_WINDOW) > MODE_WINDOW
		       ? ISA_A32
		       : ISA_THUMB;
}
