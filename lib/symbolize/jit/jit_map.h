/*
 * What a JIT compiler says of its code: lines of "START SIZE NAME", in the order of writing. They
 * carry no time, so where an address was used twice, both names may be true of its samples.
 */
#pragma once

#include "base/array.h"
#include "base/string_pool.h"
#include "lib/symbolize/lines.h"
#include "model/symbol_table.h"

#define LIMIT_JIT_ENTRIES (4U << 20)

/* A zeroed map is empty. */
struct jit_map {
	struct symbols entries;
	struct symbol unfinished; /* a last line without an end, which may be cut short */
	bool is_full;		  /* lines past the limit were dropped */
	struct line_reader lines;
	struct string_pool names;
};

/* Adds the lines from the descriptor's position on. */
void jit_map_read(struct jit_map *map, int fd);

/* No more will be written: takes what there is of the last line. */
void jit_map_finish(struct jit_map *map);

struct jit_query {
	uint64_t address;
	uint32_t location;
	uint32_t since; /* entries that were replaced before this one came are of no interest */

	struct symbol answer; /* its name is NULL if no entry fits, and "old | new" if several do */
	bool is_ambiguous;
};

struct jit_queries {
	struct jit_query *items;
	size_t count, capacity;
};

/* Sorts the queries by address and answers them. */
void jit_map_answer(struct jit_map *map, struct jit_queries *queries);

/* In sorted queries, the index of the first at or above the address. */
size_t jit_queries_first_from(const struct jit_queries *queries, uint64_t address);

void jit_map_free(struct jit_map *map);
