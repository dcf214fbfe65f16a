/* .gopclntab, as Go writes it from 1.18 on. Everything is read in place, when it is asked for. */
#pragma once

#include "lib/object/elf/elf_file.h"

struct pclntab {
	bool has_start_lines; /* the layout from Go 1.20 on */
	unsigned pc_quantum;
	uint32_t function_count;
	uint64_t text; /* the address that functions' offsets count from */
	/* Each reaches to the end of the segment. `function_data` has failed if it was not found.
	 */
	struct cursor names, unit_files, file_names, pc_values, functions, function_data;
};

/* False if the file has none, or one that does not agree with the runtime's description of it. */
bool pclntab_open(const struct elf_file *file, struct pclntab *table);

struct go_function {
	uint64_t start, end;
	uint32_t name;				      /* in `names` */
	uint32_t sp_offsets, files, lines, inlinings; /* in `pc_values`; 0 if absent */
	uint32_t unit;				      /* its first entry in `unit_files` */
	uint32_t inline_tree;			      /* in `function_data`; UINT32_MAX if absent */
	uint8_t flags;
};

enum {
	GO_TOP_FRAME = 1,
	GO_WRITES_SP = 2,
};

/* The index of the function that covers the address; false if there is none. */
bool pclntab_find(const struct pclntab *table, uint64_t elf_vaddr, uint32_t *index);

/* False if its entry is damaged. */
bool pclntab_function(const struct pclntab *table, uint32_t index, struct go_function *function);

/* A value that holds from `start` up to `end`. */
struct pc_value {
	int32_t value;
	uint64_t start, end;
};

/* Looks the address up in one of a function's tables of values. */
bool pclntab_value(const struct pclntab *table, const struct go_function *function, uint32_t values,
		   uint64_t elf_vaddr, struct pc_value *found);

/* The same cursor, `offset` bytes on. */
static inline struct cursor pclntab_at(struct cursor part, uint64_t offset)
{
	cursor_take(&part, offset);
	return part;
}
