#include "inline_tree.h"

#include <dwarf.h>

#define LIMIT_DWARF_DEPTH 1024

struct tree_reader {
	struct inline_tree *tree;
	const struct elf_file *file;
	struct symbols ranges;
};

void die_read_ranges(Dwarf_Die *die, const struct elf_file *file, uint32_t tag,
		     struct symbols *ranges)
{
	Dwarf_Addr base, start, end;

	/* The linker moves what it discards to address 0 or 1, or to the very top. */
	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
		if (start > 1 && start < end && elf_file_code_range(file, start))
			array_push(
				ranges,
				(struct symbol){.address = start, .size = end - start, .tag = tag});
}

/* A type can hold code too: gcc puts a lambda's function inside its closure type. */
static bool may_hold_code(int tag)
{
	switch (tag) {
	case DW_TAG_subprogram:
	case DW_TAG_inlined_subroutine:
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return true;
	default:
		return false;
	}
}

/* What is inside a discarded function has small addresses, which real code may have too. */
static bool is_discarded(Dwarf_Die *function, const struct elf_file *file)
{
	Dwarf_Addr start;

	return !dwarf_lowpc(function, &start) && (start <= 1 || !elf_file_code_range(file, start));
}

static uint32_t add_call(struct tree_reader *reader, Dwarf_Die *die, uint32_t outer)
{
	uint32_t call = (uint32_t)reader->tree->calls.count;

	array_push(&reader->tree->calls, (struct inlined_call){.die = *die, .outer = outer});
	die_read_ranges(die, reader->file, call, &reader->ranges);
	return call;
}

/* 0 for one that has no code. */
static uint32_t add_function(struct tree_reader *reader, Dwarf_Die *die)
{
	size_t ranges = reader->ranges.count;
	uint32_t call = add_call(reader, die, 0);

	reader->tree->calls.items[call].is_function = true;
	if (reader->ranges.count > ranges)
		return call;
	reader->tree->calls.count--;
	return 0;
}

static void read_children(struct tree_reader *reader, Dwarf_Die *parent, uint32_t call,
			  bool discarded, unsigned depth)
{
	Dwarf_Die die;

	if (depth > LIMIT_DWARF_DEPTH || dwarf_child(parent, &die))
		return;
	do {
		int tag = dwarf_tag(&die);

		if (!may_hold_code(tag))
			continue;
		if (tag == DW_TAG_subprogram)
			read_children(reader, &die, add_function(reader, &die),
				      is_discarded(&die, reader->file), depth + 1);
		else if (tag != DW_TAG_inlined_subroutine)
			read_children(reader, &die, call, discarded, depth + 1);
		else if (!discarded)
			read_children(reader, &die, add_call(reader, &die, call), false, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

void inline_tree_read(struct inline_tree *tree, Dwarf_Die *unit, const struct elf_file *file)
{
	struct tree_reader reader = {.tree = tree, .file = file};

	array_extend(&tree->calls, 1);
	read_children(&reader, unit, 0, false, 0);
	tree->ranges = symbol_table_create(reader.ranges.items, reader.ranges.count);
}

uint32_t inline_tree_find(struct inline_tree *tree, uint64_t elf_vaddr)
{
	const struct symbol *range = symbol_table_find(tree->ranges, elf_vaddr);

	return range ? range->tag : 0;
}

void inline_tree_free(struct inline_tree *tree)
{
	array_free(&tree->calls);
	symbol_table_destroy(tree->ranges);
}
