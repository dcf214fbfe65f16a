#include "inline_data.h"

#include "base/memory.h"

#define CASE_LIMIT 4096U
#define CASE_DISTANCE_LIMIT (256 << 10)
#define TABLE_ADDRESS_REACH 24 /* how far before its jump a table's address is taken */
#define RANGE_CHECK_REACH 32
#define UNSIGNED_HIGHER 8 /* the condition on which a range check branches away */
#define T16_PUSH_R0_R1 0xb403
#define T16_MOV_R1_LR 0x4671
#define LLD_FILLER 0xd4d4d4d4U

static bool takes_address(const struct code *code, enum isa isa, uint64_t jump, uint64_t table)
{
	for (unsigned back = isa_alignment(isa); back <= TABLE_ADDRESS_REACH;
	     back += isa_alignment(isa)) {
		struct arm_instruction earlier;

		instruction_decode(code, isa, jump - back, 0, &earlier);
		if (earlier.operation == OP_ADD && earlier.base == ZERO_REGISTER &&
		    (uint32_t)earlier.offset == table)
			return true;
	}
	return false;
}

/* How many cases the range check before the jump allows; 0 if there is none. */
static uint32_t case_count(const struct code *code, enum isa isa, uint64_t jump)
{
	for (unsigned back = isa_alignment(isa); back <= RANGE_CHECK_REACH;
	     back += isa_alignment(isa)) {
		struct arm_instruction earlier;

		if (isa == ISA_THUMB && !thumb_starts_instruction(code, jump - back))
			continue;
		instruction_decode(code, isa, jump - back, 0, &earlier);
		if (earlier.operation == OP_ADD && earlier.result == ZERO_REGISTER)
			return 1 - (uint32_t)earlier.offset;
		if (earlier.flow != FLOW_NEXT && earlier.condition != UNSIGNED_HIGHER)
			break;
	}
	return 0;
}

static unsigned entry_size(const struct jump_table *table)
{
	return table->kind == TABLE_BYTES ? 1 : table->kind == TABLE_HALFWORDS ? 2 : 4;
}

static bool is_wide_branch(const struct code *code, enum isa isa, uint64_t address)
{
	struct arm_instruction entry;

	instruction_decode(code, isa, address, 0, &entry);
	return entry.flow == FLOW_BRANCH && entry.condition == ALWAYS && entry.size == 4;
}

static bool locate_table(struct jump_table *table, const struct arm_instruction *jump)
{
	const struct code *code = table->code;
	uint32_t word = fetch32(code, jump->address);

	if (table->isa == ISA_THUMB && fetch16(code, jump->address) == 0xe8df) {
		table->kind =
			bit(fetch16(code, jump->address + 2), 4) ? TABLE_HALFWORDS : TABLE_BYTES;
		table->start = jump->address + 4;
		return true;
	}
	if (table->isa == ISA_A32 && (word & 0x0ffff070) == 0x008ff000) { /* add pc, pc, r */
		table->kind = TABLE_BRANCHES;
		table->start = jump->address + 8;
		return true;
	}
	if (table->isa == ISA_A32 &&
	    (word & 0x0ffffff0) == 0x079ff100) { /* ldr pc, [pc, r, lsl 2] */
		table->kind = TABLE_WORDS;
		table->start = jump->address + 8;
		return true;
	}
	table->start = align_up(jump->address + jump->size, 4);
	table->kind = table->isa == ISA_THUMB && jump->operation == OP_ADD &&
				      is_wide_branch(code, table->isa, table->start)
			      ? TABLE_BRANCHES
			      : TABLE_WORDS;
	return takes_address(code, table->isa, jump->address, table->start);
}

bool jump_table_open(struct jump_table *table, const struct code *code, enum isa isa,
		     const struct arm_instruction *jump)
{
	uint32_t count;

	*table = (struct jump_table){.code = code, .isa = isa};
	if (isa == ISA_A64 || !locate_table(table, jump))
		return false;
	table->next = table->start;
	count = case_count(code, isa, jump->address);
	table->limit = table->start + entry_size(table) * MIN(count ?: CASE_LIMIT, CASE_LIMIT);
	return true;
}

static bool is_near_case(const struct jump_table *table, uint32_t address)
{
	return address - (uint32_t)table->start + CASE_DISTANCE_LIMIT < 2 * CASE_DISTANCE_LIMIT &&
	       (address & (isa_alignment(table->isa) - 1)) == (table->isa == ISA_THUMB) &&
	       code_holds(table->code, address, 1);
}

/* A small program has addresses that look like distances; the first entry decides for all. */
static uint64_t read_word_entry(const struct jump_table *table)
{
	uint32_t first = fetch_data(table->code, table->start);
	uint32_t relative = (uint32_t)table->start + first;
	bool is_absolute = is_near_case(table, first) &&
			   (!is_near_case(table, relative) || first > table->start / 2);
	uint32_t address = fetch_data(table->code, table->next);

	address += is_absolute ? 0 : (uint32_t)table->start;
	return is_near_case(table, address) ? address & ~1U : 0;
}

/* 0 if there is no entry at table->next. */
static uint64_t read_entry(const struct jump_table *table)
{
	struct cursor cursor = code_cursor(table->code, table->next, table->code->big_endian_data);
	struct arm_instruction branch;

	switch (table->kind) {
	case TABLE_BYTES:
		return table->start + 2 * cursor_u8(&cursor);
	case TABLE_HALFWORDS:
		return table->start + 2 * cursor_u16(&cursor);
	case TABLE_BRANCHES:
		instruction_decode(table->code, table->isa, table->next, 0, &branch);
		/* The first entry is code in any event: unrolled loops are entered this way. */
		if (branch.flow != FLOW_BRANCH || branch.condition != ALWAYS)
			return table->next == table->start ? table->start : 0;
		return table->next;
	default:
		return read_word_entry(table);
	}
}

bool jump_table_next(struct jump_table *table, uint64_t *target)
{
	bool is_data = table->kind != TABLE_BRANCHES;
	unsigned size = entry_size(table);

	if (table->next >= table->limit)
		return false;
	*target = read_entry(table);
	if (!*target || (is_data && *target >= table->start && *target < table->next + size))
		return false;
	if (is_data && *target > table->start)
		table->limit = MIN(table->limit, *target);
	table->next += size;
	return true;
}

bool calls_switch_helper(const struct code *code, enum isa isa, const struct arm_instruction *call)
{
	return isa == ISA_THUMB && call->flow == FLOW_CALL && !call->exchanges &&
	       (fetch16(code, call->target) | 1) == T16_PUSH_R0_R1 &&
	       fetch16(code, call->target + 2) == T16_MOV_R1_LR;
}

unsigned padding_size(const struct code *code, enum isa isa, uint64_t address)
{
	uint32_t word = fetch32(code, address);
	uint16_t half = fetch16(code, address);

	if (!code_holds(code, address, isa_alignment(isa)))
		return 0;
	if (isa == ISA_A64)
		return !word || word == A64_NOP ? 4 : 0;
	if (address % 4 == 0 && (word == 0xe320f000 || word == 0xe1a00000))
		return 4;
	if (half == 0xf3af && fetch16(code, address + 2) == 0x8000)
		return 4;
	if (isa == ISA_A32)
		return !word || word == LLD_FILLER ? 4 : 0;
	return !half || half == 0xbf00 || half == 0x46c0 || half == (uint16_t)LLD_FILLER ? 2 : 0;
}
