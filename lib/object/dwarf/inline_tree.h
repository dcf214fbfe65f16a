/* The inlined calls of one compilation unit, indexed by address. A function's are read on demand.
 */
#pragma once

#include <elfutils/libdw.h>

#include "base/hash.h"
#include "lib/object/elf/elf_file.h"
#include "model/symbol_table.h"

#define LIMIT_DWARF_DEPTH 1024

struct inlined_call {
	Dwarf_Die die;
	uint32_t outer;		    /* the call or function that it lies in, or 0 */
	bool is_function;	    /* not a call, but the function that holds them */
	struct source_entry *entry; /* NULL until it is looked up */
};

struct inline_tree {
	ARRAY(struct inlined_call) calls; /* the first stands for none */
	struct symbol_table *ranges;	  /* of the functions; tags are indexes of calls */
	struct map calls_by_function;	  /* tables like that one */
	Dwarf_Die unit;
	const struct elf_file *file;
	bool is_cut;		   /* by that limit */
	bool has_nested_functions; /* those inside types and functions, which take a longer walk */
};

void inline_tree_read(struct inline_tree *tree, Dwarf_Die *unit, const struct elf_file *file);

/* The innermost call or function there, or 0. */
uint32_t inline_tree_find(struct inline_tree *tree, uint64_t elf_vaddr);

void inline_tree_free(struct inline_tree *tree);

/* Appends those of an entry's ranges that lie in the file's code. */
void die_read_ranges(Dwarf_Die *die, const struct elf_file *file, uint32_t tag,
		     struct symbols *ranges);
