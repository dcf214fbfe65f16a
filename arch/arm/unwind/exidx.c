/* The unwind tables of ARM's exception-handling ABI: .ARM.exidx and .ARM.extab. */
#include "rules.h"

#define ENTRY_SIZE 8
#define CANNOT_UNWIND 1
#define FINISH 0xb0

/* Unwind opcodes are packed into words, the highest byte first. */
struct opcodes {
	struct cursor more;
	uint32_t word;
	unsigned bytes_left, words_left;
};

struct unwinding {
	struct saved_value vsp;
	struct saved_value registers[16];
	bool pops_pc;
};

/* A place-relative offset of 31 bits. */
static uint64_t read_prel31(const struct code *table, uint64_t address)
{
	return (uint32_t)(address + (uint32_t)sign_extend(fetch_data(table, address), 31));
}

/* The address of the last entry that starts at or before `pc`; false if there is none. */
static bool find_entry(const struct code *exidx, uint64_t pc, uint64_t *entry)
{
	size_t started =
		COUNT_BEFORE(i, exidx->size / ENTRY_SIZE,
			     (read_prel31(exidx, exidx->elf_vaddr + i * ENTRY_SIZE) & ~1ULL) <= pc);

	*entry = exidx->elf_vaddr + (started - 1) * ENTRY_SIZE;
	return started;
}

static bool open_opcodes(const struct code_site *site, uint64_t entry, struct opcodes *opcodes)
{
	uint32_t word = fetch_data(&site->exidx, entry + 4);

	*opcodes = (struct opcodes){.word = word, .bytes_left = 3};
	if (word == CANNOT_UNWIND || bit(word, 31))
		return word >> 24 == 0x80;
	opcodes->more = code_cursor(&site->extab, read_prel31(&site->exidx, entry + 4),
				    site->extab.big_endian_data);
	opcodes->word = cursor_u32(&opcodes->more);
	if (!bit(opcodes->word, 31)) {
		/* A personality routine: those of gcc and clang all go on in the same way. */
		opcodes->word = cursor_u32(&opcodes->more);
		opcodes->words_left = opcodes->word >> 24;
	} else if (opcodes->word >> 24 == 0x81 || opcodes->word >> 24 == 0x82) {
		opcodes->bytes_left = 2;
		opcodes->words_left = bits(opcodes->word, 23, 16);
	} else if (opcodes->word >> 24 != 0x80) {
		return false;
	}
	return !opcodes->more.failed && opcodes->more.left / 4 >= opcodes->words_left;
}

uint64_t start_of_exidx_entry(const struct code_site *site)
{
	struct opcodes opcodes;
	uint64_t entry;

	return find_entry(&site->exidx, site->pc, &entry) && open_opcodes(site, entry, &opcodes)
		       ? read_prel31(&site->exidx, entry)
		       : 0;
}

static uint8_t next_opcode(struct opcodes *opcodes)
{
	if (!opcodes->bytes_left) {
		if (!opcodes->words_left)
			return FINISH;
		opcodes->words_left--;
		opcodes->word = cursor_u32(&opcodes->more);
		opcodes->bytes_left = 4;
	}
	opcodes->bytes_left--;
	return opcodes->word >> 8 * opcodes->bytes_left & 0xff;
}

static bool skip(struct unwinding *unwinding, uint32_t size)
{
	unwinding->vsp = value_plus(unwinding->vsp, size);
	return true;
}

static bool pop(struct unwinding *unwinding, uint32_t mask)
{
	if (!mask || unwinding->vsp.kind != SAVED_IN_REGISTER)
		return false;
	for (uint32_t rest = mask; rest; rest &= rest - 1) {
		unwinding->registers[__builtin_ctz(rest)] =
			value_word(unwinding->vsp.base, unwinding->vsp.offset);
		skip(unwinding, 4);
	}
	if (bit(mask, ARM_SP))
		unwinding->vsp = unwinding->registers[ARM_SP];
	unwinding->pops_pc |= bit(mask, ARM_PC);
	return true;
}

static bool skip_far(struct unwinding *unwinding, struct opcodes *opcodes)
{
	uint32_t words = 0;

	for (unsigned shift = 0; shift < 28; shift += 7) {
		uint8_t byte = next_opcode(opcodes);

		words |= (byte & 0x7fU) << shift;
		if (!bit(byte, 7))
			return skip(unwinding, 0x204 + 4 * words);
	}
	return false;
}

/* Opcodes from 0xb1 up: r0 to r3, large frames, and the registers of VFP and iWMMXt. */
static bool run_extended(struct unwinding *unwinding, struct opcodes *opcodes, uint8_t opcode)
{
	uint8_t operand;

	if (opcode == 0xb2)
		return skip_far(unwinding, opcodes);
	if (opcode >= 0xb8 && opcode <= 0xbf)
		return skip(unwinding, 8 * (opcode & 7) + 12);
	if ((opcode >= 0xc0 && opcode <= 0xc5) || (opcode >= 0xd0 && opcode <= 0xd7))
		return skip(unwinding, 8 * (opcode & 7) + 8);
	operand = next_opcode(opcodes);
	switch (opcode) {
	case 0xb1:
		return operand < 0x10 && pop(unwinding, operand);
	case 0xb3:
		return skip(unwinding, 8 * (operand & 0xf) + 12);
	case 0xc6:
	case 0xc8:
	case 0xc9:
		return skip(unwinding, 8 * (operand & 0xf) + 8);
	case 0xc7:
		return operand && operand < 0x10 &&
		       skip(unwinding, 4 * __builtin_popcount(operand));
	default:
		return false;
	}
}

static bool run(struct unwinding *unwinding, struct opcodes *opcodes, uint8_t opcode)
{
	unsigned low = opcode & 0xf;

	if (opcode < 0x40)
		return skip(unwinding, 4 * opcode + 4);
	if (opcode < 0x80)
		return skip(unwinding, 0 - (4U * (opcode & 0x3f) + 4));
	if (opcode < 0x90)
		return pop(unwinding, low << 12 | next_opcode(opcodes) << 4);
	if (opcode < 0xa0) {
		unwinding->vsp = unwinding->registers[low];
		return low != ARM_SP && low != ARM_PC;
	}
	if (opcode < 0xb0)
		return pop(unwinding, ((2U << (low & 7)) - 1) << 4 | bit(low, 3) << ARM_LR);
	return run_extended(unwinding, opcodes, opcode);
}

bool rule_from_exidx(const struct code_site *site, struct frame_rule *rule)
{
	struct unwinding unwinding = {.vsp = value_sum(ARM_SP, 0)};
	struct opcodes opcodes;
	uint64_t entry;
	uint8_t opcode;

	if (!find_entry(&site->exidx, site->pc - site->is_return, &entry) ||
	    !open_opcodes(site, entry, &opcodes))
		return false;
	for (unsigned number = 0; number < COUNT_OF(unwinding.registers); number++)
		unwinding.registers[number] = value_sum(number, 0);
	while ((opcode = next_opcode(&opcodes)) != FINISH)
		if (!run(&unwinding, &opcodes, opcode))
			return false;

	rule_init(rule, convention_of(ISA_A32));
	rule->cfa = unwinding.vsp;
	rule->return_address = unwinding.registers[unwinding.pops_pc ? ARM_PC : ARM_LR];
	for (unsigned number = 0; number < COUNT_OF(unwinding.registers); number++)
		if (bit(ARM_PRESERVED, number) &&
		    unwinding.registers[number].kind == SAVED_AT_REGISTER)
			rule->registers[number] = unwinding.registers[number];
	/* A whole frame makes calls, so it cannot keep its return address in lr. */
	return rule->cfa.kind != SAVED_UNKNOWN && rule->return_address.kind == SAVED_AT_REGISTER;
}
