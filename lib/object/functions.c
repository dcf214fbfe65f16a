/* Finds the function at an address. Each source is read only when the better ones had a gap. */
#include "lib/object/go/go_code.h"
#include "state.h"

#define CODE_WINDOW (32U << 10)

/* Reading instructions is slow, so it is done only where samples land. */
static const struct symbol *find_called(struct object *object, uint64_t elf_vaddr)
{
	uint64_t start = elf_vaddr - elf_vaddr % CODE_WINDOW, end = start + CODE_WINDOW;
	struct symbols found = {0};
	struct symbol_table *table;
	struct code code;

	if (!elf_file_code_range(object->file, elf_vaddr) || !object_code(object, elf_vaddr, &code))
		return NULL;
	start = MAX(start, code.elf_vaddr);
	table = map_get_pointer(&object->called, start);
	if (!table) {
		if (!object_has_changed(object))
			call_targets_read(object, &code, start, end, &found);
		table = symbol_table_create(found.items,
					    object_has_changed(object) ? 0 : found.count);
		map_set_pointer(&object->called, start, table);
	}
	return symbol_table_find(table, elf_vaddr);
}

/*
 * Functions without symbols may lie between one of size 0 and the next symbol. Unwind entries show
 * them, and in a stripped file so do the instructions.
 */
static void shorten_guess(struct object *object, struct symbol *function)
{
	uint64_t start = function->address;
	size_t count;
	const struct symbol *ranges = symbol_table_items(object_framed_functions(object), &count);
	size_t first = COUNT_BEFORE(i, count, ranges[i].address < start);
	const struct symbol *called = object->has_static_names ? NULL : find_called(object, start);

	if (first < count) {
		uint64_t distance = ranges[first].address - start;

		function->size = MIN(function->size, distance ? distance : ranges[first].size);
	}
	if (called && called->address == start)
		function->size = MIN(function->size, called->size);
}

const struct symbol *object_find_function(struct object *object, uint64_t elf_vaddr)
{
	const struct symbol *found = go_code_find_function(object, elf_vaddr);

	if (found)
		return found;
	found = symbol_table_find(object_named_functions(object), elf_vaddr);
	if (found && found->size_is_guess)
		shorten_guess(object, (struct symbol *)found);
	if (found && elf_vaddr - found->address < found->size)
		return found;
	if (plt_holds(object->file, elf_vaddr))
		return symbol_table_find(object_table(object, &object->stubs, plt_read_stubs),
					 elf_vaddr);
	found = symbol_table_find(object_framed_functions(object), elf_vaddr);
	return found ? found : find_called(object, elf_vaddr);
}

bool object_must_read_code(struct object *object, uint64_t elf_vaddr)
{
	const struct arch *arch = arch_get(object->file->arch);

	return arch && arch->find_functions && elf_file_code_range(object->file, elf_vaddr) &&
	       !go_code_find_function(object, elf_vaddr) &&
	       !symbol_table_find(object_named_functions(object), elf_vaddr) &&
	       !plt_holds(object->file, elf_vaddr) &&
	       !symbol_table_find(object_framed_functions(object), elf_vaddr);
}

const struct symbol *object_find_variable(struct object *object, uint64_t elf_vaddr)
{
	return symbol_table_find(object_table(object, &object->variables, symbols_read_variables),
				 elf_vaddr);
}

enum code_mode object_code_mode(struct object *object, uint64_t elf_vaddr)
{
	if (object->file->arch != ARCH_ARM)
		return MODE_UNKNOWN;

	const struct symbol *function = object_find_function(object, elf_vaddr);
	enum code_mode mode = object_mapped_mode(object, elf_vaddr);

	if (mode != MODE_UNKNOWN || !function)
		return mode;
	/* An unwind entry does not say which instruction set it describes, but a call does. */
	if (!function->name && function->tag == MODE_UNKNOWN)
		function = find_called(object, elf_vaddr);
	return function ? function->tag : MODE_UNKNOWN;
}
