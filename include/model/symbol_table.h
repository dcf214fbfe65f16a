/* A module's symbols, and the card index that finds the one covering an address. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

#define CARD_SIZE 512

struct symbol {
	uint64_t address, size;
	const char *name; /* NULL where only the extent is known */
	bool is_thumb;
};

struct symbol_table;

/* Takes over `symbols`, an allocated array in any order. The names must outlive the table. */
struct symbol_table *symbol_table_create(struct symbol *symbols, size_t count);

/* The innermost symbol there. NULL in a gap: the nearest name would be a wrong name. */
const struct symbol *symbol_table_find(struct symbol_table *table, uint64_t address);

void symbol_table_destroy(struct symbol_table *table);
DEFINE_AUTO(symbol_table)
