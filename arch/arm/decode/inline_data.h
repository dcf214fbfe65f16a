/* Data among 32-bit ARM instructions: switch tables and padding. */
#pragma once

#include "instruction.h"

struct jump_table {
	enum table_kind {
		TABLE_BYTES, /* tbb */
		TABLE_HALFWORDS,
		TABLE_BRANCHES,
		TABLE_WORDS, /* addresses, or distances from the table */
	} kind;
	const struct code *code;
	enum isa isa;
	uint64_t start;
	uint64_t next;	/* the entry to read; the table's end once all are read */
	uint64_t limit; /* a table ends before the first case that follows it */
};

/* False if the FLOW_JUMP instruction is not followed by a table that it uses. */
bool jump_table_open(struct jump_table *table, const struct code *code, enum isa isa,
		     const struct arm_instruction *jump);

bool jump_table_next(struct jump_table *table, uint64_t *target);

/* Whether it calls one of libgcc's helpers for ARMv5's Thumb, which find a table at lr. */
bool calls_switch_helper(const struct code *code, enum isa isa, const struct arm_instruction *call);

/* The size of the filler at `address`, or 0. */
unsigned padding_size(const struct code *code, enum isa isa, uint64_t address);
