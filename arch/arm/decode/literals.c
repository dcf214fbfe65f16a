#include "literals.h"

#include "base/hash.h"
#include "base/memory.h"
#include "inline_data.h"

#define NEAR_LITERAL_REACH 1024
#define FAR_LITERAL_REACH 4104

/* The code's memo has a bit for each granule that may hold a literal, and is filled by blocks. */
#define GRANULE 8
#define ENTRY_SPAN (32 * GRANULE)
#define BLOCK_SIZE 8192
#define IS_FILLED (UINT64_C(1) << 32)

#define T16_LDR_LITERAL 9 /* the top five bits */

/* The quick test of a long search. */
static bool may_load_literal(const uint8_t *bytes, enum isa isa, bool big_endian)
{
	uint8_t high = bytes[!big_endian];

	if (isa == ISA_A32)
		return (bytes[big_endian ? 1 : 2] & 0xf) == ARM_PC;
	if (high < 0xe8)
		return high >> 3 == T16_LDR_LITERAL;
	return bit(high, 3) && (bytes[big_endian] & 0xf) == ARM_PC;
}

/* What an instruction that passed that test would load; 0 if nothing. */
static uint64_t literal_of(const struct code *code, enum isa isa, uint64_t address)
{
	uint16_t half = fetch16(code, address);
	struct arm_instruction load;

	if (isa == ISA_THUMB && half >> 11 == T16_LDR_LITERAL)
		return ((address + 4) & ~UINT64_C(3)) + 4 * bits(half, 7, 0);
	instruction_decode(code, isa, address, 0, &load);
	return load.operation == OP_LITERAL ? load.target : 0;
}

static uint64_t memo_key(enum isa isa, uint64_t address)
{
	return address / ENTRY_SPAN * 2 + (isa == ISA_THUMB);
}

static void fill_block(const struct code *code, enum isa isa, uint64_t block)
{
	uint32_t entries[BLOCK_SIZE / ENTRY_SPAN] = {0};
	size_t step = isa_alignment(isa);
	uint64_t from = align_up(MAX(block - MIN(block, FAR_LITERAL_REACH), code->elf_vaddr), step);
	size_t end = MIN(block + BLOCK_SIZE - code->elf_vaddr, code->size);
	bool big_endian = code->big_endian_instructions;

	for (size_t offset = from - code->elf_vaddr; offset + step <= end; offset += step) {
		if (!may_load_literal(code->bytes + offset, isa, big_endian))
			continue;

		uint64_t inside = literal_of(code, isa, code->elf_vaddr + offset) - block;

		if (inside < BLOCK_SIZE)
			entries[inside / ENTRY_SPAN] |= 1U << inside % ENTRY_SPAN / GRANULE;
	}
	for (size_t i = 0; i < COUNT_OF(entries); i++)
		map_set(code->memo, memo_key(isa, block + i * ENTRY_SPAN), entries[i] | IS_FILLED);
}

/* The question follows every call, and would each time mean a search of kilobytes. */
static bool may_be_literal(const struct code *code, enum isa isa, uint64_t address)
{
	if (!code->memo)
		return true;

	uint64_t entry = map_get(code->memo, memo_key(isa, address));

	if (!entry) {
		fill_block(code, isa, address - address % BLOCK_SIZE);
		entry = map_get(code->memo, memo_key(isa, address));
	}
	return bit(entry, address % ENTRY_SPAN / GRANULE);
}

/* `floor` and `literal` are in the code. */
static bool is_loaded(const struct code *code, enum isa isa, uint64_t literal, uint64_t floor)
{
	const uint8_t *end = code->bytes + (literal - code->elf_vaddr);
	size_t step = isa_alignment(isa), reach = literal - floor;
	bool big_endian = code->big_endian_instructions;

	for (size_t back = step; back <= reach; back += step)
		if (may_load_literal(end - back, isa, big_endian) &&
		    literal_of(code, isa, literal - back) == literal &&
		    (isa == ISA_A32 || thumb_starts_instruction(code, literal - back)))
			return true;
	return false;
}

bool is_literal_pool(const struct code *code, enum isa isa, uint64_t address, uint64_t floor)
{
	uint64_t literal = address, reach;
	uint8_t top;

	if (isa == ISA_A64)
		return false;
	if (literal % 4)
		literal += padding_size(code, isa, literal);
	if (literal % 4)
		return false;
	if (padding_size(code, isa, literal) == 4) /* before a literal of 8 bytes */
		literal += 4;
	if (!code_holds(code, literal, 4) || floor > literal || !may_be_literal(code, isa, literal))
		return false;
	/* Most literals are offsets or low addresses, and few instructions look like those. */
	top = fetch_data(code, literal) >> 24;
	reach = top == 0 || top == 0xff ? FAR_LITERAL_REACH : NEAR_LITERAL_REACH;
	return is_loaded(code, isa, literal,
			 MAX(floor, literal - MIN(literal - code->elf_vaddr, reach)));
}
