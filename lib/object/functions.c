/* Finds the function at an address. Each source is read only when the better ones had a gap. */
#include "frame_ranges.h"
#include "state.h"

#define CODE_WINDOW (32U << 10)

static struct symbol_table *table_of(struct object *object, struct symbol_table **table,
				     void (*read)(struct object *, struct symbols *))
{
	struct symbols found = {0};

	if (*table)
		return *table;
	if (!object_has_changed(object))
		read(object, &found);
	/* The file may have been rewritten just as it was read. */
	*table = symbol_table_create(found.items, object_has_changed(object) ? 0 : found.count);
	return *table;
}

static void read_frame_ranges(struct object *object, struct symbols *found)
{
	frame_ranges_read(object->file, found);
}

struct symbol_table *object_named_functions(struct object *object)
{
	return table_of(object, &object->named, symbols_read_functions);
}

struct symbol_table *object_framed_functions(struct object *object)
{
	return table_of(object, &object->framed, read_frame_ranges);
}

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

const struct symbol *object_find_function(struct object *object, uint64_t elf_vaddr)
{
	const struct symbol *found = symbol_table_find(object_named_functions(object), elf_vaddr);

	if (found)
		return found;
	if (plt_holds(object->file, elf_vaddr))
		return symbol_table_find(table_of(object, &object->stubs, plt_read_stubs),
					 elf_vaddr);
	found = symbol_table_find(object_framed_functions(object), elf_vaddr);
	return found ? found : find_called(object, elf_vaddr);
}

const struct symbol *object_find_variable(struct object *object, uint64_t elf_vaddr)
{
	return symbol_table_find(table_of(object, &object->variables, symbols_read_variables),
				 elf_vaddr);
}

enum code_mode object_mapped_mode(const struct object *object, uint64_t elf_vaddr)
{
	const struct code_range *code = elf_file_code_range(object->file, elf_vaddr);
	const struct mapping_symbol *mark = object->modes.items;

	if (!code || !object->modes.count)
		return MODE_UNKNOWN;
	for (size_t count = object->modes.count; count > 1; count -= count / 2)
		if (mark[count / 2].address <= elf_vaddr)
			mark += count / 2;
	return mark->address >= code->start && mark->address <= elf_vaddr ? mark->mode
									  : MODE_UNKNOWN;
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
