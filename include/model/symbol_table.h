/* A module's symbols, and the card index that finds the one covering an address. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

#define CARD_SIZE 512

struct symbol {
	uint64_t address, size;
	const char *name; /* NULL where only the extent is known */
	uint32_t tag;	  /* for the table's user; of two with one extent, the higher is inside */
	bool is_thumb;
	bool size_is_guess; /* its file gives none, so it is the most that it can be */
};

struct symbols {
	struct symbol *items;
	size_t count, capacity;
};

struct symbol_table;

/* Takes over `symbols`, an allocated array in any order. The names must outlive the table. */
struct symbol_table *symbol_table_create(struct symbol *symbols, size_t count);

/*
 * The innermost symbol there: the one that starts last, then the shortest. NULL in a gap, where
 * the nearest name would be a wrong name.
 */
const struct symbol *symbol_table_find(struct symbol_table *table, uint64_t address);

/* All of them, by address, outer before inner. */
const struct symbol *symbol_table_items(const struct symbol_table *table, size_t *count);

void symbol_table_destroy(struct symbol_table *table);
DEFINE_AUTO(symbol_table)
