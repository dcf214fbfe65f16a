#include "inline_tree.h"

#include <dwarf.h>

struct tree_reader {
	struct inline_tree *tree;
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

static uint32_t add_call(struct tree_reader *reader, Dwarf_Die *die, uint32_t outer)
{
	uint32_t call = (uint32_t)reader->tree->calls.count;

	array_push(&reader->tree->calls, (struct inlined_call){.die = *die, .outer = outer});
	die_read_ranges(die, reader->tree->file, call, &reader->ranges);
	return call;
}

/* One without code, or that the linker discarded, is left out. */
static void add_function(struct tree_reader *reader, Dwarf_Die *die)
{
	size_t ranges = reader->ranges.count;
	uint32_t call = add_call(reader, die, 0);

	reader->tree->calls.items[call].is_function = true;
	if (reader->ranges.count == ranges)
		reader->tree->calls.count--;
}

static bool enter(struct tree_reader *reader, Dwarf_Die *parent, unsigned depth, Dwarf_Die *child)
{
	if (dwarf_child(parent, child))
		return false;
	reader->tree->is_cut |= depth > LIMIT_DWARF_DEPTH;
	return depth <= LIMIT_DWARF_DEPTH;
}

static void read_functions(struct tree_reader *reader, Dwarf_Die *parent, unsigned depth)
{
	Dwarf_Die die;

	if (!enter(reader, parent, depth, &die))
		return;
	do {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram)
			add_function(reader, &die);
		if (reader->tree->has_nested_functions ? may_hold_code(tag)
						       : tag == DW_TAG_namespace)
			read_functions(reader, &die, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static void read_calls(struct tree_reader *reader, Dwarf_Die *parent, uint32_t call, unsigned depth)
{
	Dwarf_Die die;

	if (!enter(reader, parent, depth, &die))
		return;
	do {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_inlined_subroutine)
			read_calls(reader, &die, add_call(reader, &die, call), depth + 1);
		else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
			 tag == DW_TAG_catch_block)
			read_calls(reader, &die, call, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static void index_functions(struct inline_tree *tree)
{
	struct tree_reader reader = {.tree = tree};

	read_functions(&reader, &tree->unit, 0);
	symbol_table_destroy(tree->ranges);
	tree->ranges = symbol_table_create(reader.ranges.items, reader.ranges.count);
}

void inline_tree_read(struct inline_tree *tree, Dwarf_Die *unit, const struct elf_file *file)
{
	tree->unit = *unit;
	tree->file = file;
	array_extend(&tree->calls, 1);
	index_functions(tree);
}

static struct symbol_table *calls_in(struct inline_tree *tree, uint32_t function)
{
	Dwarf_Die die = tree->calls.items[function].die;
	struct symbol_table *calls = map_get_pointer(&tree->calls_by_function, function);
	struct tree_reader reader = {.tree = tree};

	if (calls)
		return calls;
	read_calls(&reader, &die, function, 0);
	calls = symbol_table_create(reader.ranges.items, reader.ranges.count);
	map_set_pointer(&tree->calls_by_function, function, calls);
	return calls;
}

uint32_t inline_tree_find(struct inline_tree *tree, uint64_t elf_vaddr)
{
	const struct symbol *function = symbol_table_find(tree->ranges, elf_vaddr);

	if (!function && !tree->has_nested_functions) {
		tree->has_nested_functions = true;
		index_functions(tree);
		function = symbol_table_find(tree->ranges, elf_vaddr);
	}
	if (!function)
		return 0;

	const struct symbol *call = symbol_table_find(calls_in(tree, function->tag), elf_vaddr);

	return call ? call->tag : function->tag;
}

static void destroy_table(void *table)
{
	symbol_table_destroy(table);
}

void inline_tree_free(struct inline_tree *tree)
{
	map_free(&tree->calls_by_function, destroy_table);
	array_free(&tree->calls);
	symbol_table_destroy(tree->ranges);
}
