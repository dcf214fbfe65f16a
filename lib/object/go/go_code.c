#include "go_code.h"

#include "object/go.h"
#include "pclntab.h"

#define DEEPEST_INLINING 256

struct go_code {
	bool has_table, has_sound_records;
	struct pclntab table;
	struct map symbols; /* by the function's index */
	struct map strings; /* copies, by where they are in the file */
};

void go_code_destroy(struct go_code *code)
{
	if (!code)
		return;
	map_free(&code->symbols, NULL);
	map_free(&code->strings, NULL);
	free(code);
}

static const struct pclntab *table_of(struct object *object)
{
	if (!object->go) {
		object->go = NEW(struct go_code);
		object->go->has_table = pclntab_open(object->file, &object->go->table) &&
					!object_has_changed(object);
		/* The runtime walks them itself since they have been sound. */
		object->go->has_sound_records =
			object->file->arch != ARCH_AARCH64 ||
			object_go_function_named(object, "runtime.fpTracebackPCs");
	}
	return object->go->has_table && !object->changed ? &object->go->table : NULL;
}

/* NULL unless a string starts there. It is copied, since the file may be rewritten. */
static const char *string_at(struct object *object, struct cursor strings, uint32_t offset)
{
	struct cursor cursor = pclntab_at(strings, offset);
	const char *text = cursor_string(&cursor);

	if (!text || !*text || (offset && text[-1]))
		return NULL;

	const char *copy = map_get_pointer(&object->go->strings, (uintptr_t)text);

	if (!copy) {
		copy = arena_string(&object->names, text, strings.left - offset - cursor.left - 1);
		map_set_pointer(&object->go->strings, (uintptr_t)text, copy);
	}
	return copy;
}

/* Go's own linker also lists the C functions that it links, but without tables. */
static bool find(struct object *object, uint64_t elf_vaddr, uint32_t *index,
		 struct go_function *function)
{
	const struct pclntab *table = table_of(object);

	return table && pclntab_find(table, elf_vaddr, index) &&
	       pclntab_function(table, *index, function) && function->sp_offsets;
}

static const struct symbol *symbol_of(struct object *object, uint32_t index,
				      const struct go_function *function)
{
	const struct symbol *known = map_get_pointer(&object->go->symbols, index);

	if (known)
		return known;

	struct symbol symbol = {
		.address = function->start,
		.size = function->end - function->start,
		.name = string_at(object, object->go->table.names, function->name),
		.tag = object->file->arch == ARCH_ARM ? MODE_ARM : MODE_UNKNOWN,
	};

	if (object_has_changed(object))
		return NULL;
	known = arena_copy(&object->names, &symbol, sizeof(symbol));
	map_set_pointer(&object->go->symbols, index, known);
	return known;
}

const struct symbol *go_code_find_function(struct object *object, uint64_t elf_vaddr)
{
	struct go_function function;
	uint32_t index;

	return find(object, elf_vaddr, &index, &function) ? symbol_of(object, index, &function)
							  : NULL;
}

const struct symbol *object_go_function_named(struct object *object, const char *name)
{
	const struct pclntab *table = table_of(object);
	struct go_function function;

	for (uint32_t i = 0; table && i < table->function_count; i++) {
		if (!pclntab_function(table, i, &function))
			continue;

		struct cursor names = pclntab_at(table->names, function.name);
		const char *own = cursor_string(&names);

		if (own && !strcmp(own, name))
			return symbol_of(object, i, &function);
	}
	return NULL;
}

bool object_go_frame(struct object *object, uint64_t elf_vaddr, struct go_frame *frame)
{
	struct go_function function;
	struct pc_value size;
	uint32_t index;

	if (!find(object, elf_vaddr, &index, &function) ||
	    !pclntab_value(&object->go->table, &function, function.sp_offsets, elf_vaddr, &size))
		return false;

	const struct symbol *symbol = symbol_of(object, index, &function);

	*frame = (struct go_frame){.function = symbol && symbol->name ? symbol->name : "",
				   .size = size.value,
				   .stretch_start = size.start,
				   .stretch_end = size.end,
				   .has_sound_records = object->go->has_sound_records,
				   .is_first = function.flags & GO_TOP_FRAME,
				   .writes_sp = function.flags & GO_WRITES_SP || size.value < 0};
	return true;
}

static struct object_frame source_of(struct object *object, const struct go_function *function,
				     uint64_t elf_vaddr)
{
	const struct pclntab *table = &object->go->table;
	struct pc_value file, line;

	if (!pclntab_value(table, function, function->files, elf_vaddr, &file) ||
	    !pclntab_value(table, function, function->lines, elf_vaddr, &line) || file.value < 0 ||
	    line.value < 0)
		return (struct object_frame){0};

	struct cursor entry =
		pclntab_at(table->unit_files, 4 * ((uint64_t)function->unit + file.value));
	const char *path = string_at(object, table->file_names, cursor_u32(&entry));

	return entry.failed || !path ? (struct object_frame){0}
				     : (struct object_frame){.file = path, .line = line.value};
}

/* The inlined function there, or NULL. Moves the address to an instruction of its call's line. */
static const char *leave_inlined(struct object *object, const struct go_function *function,
				 uint64_t *elf_vaddr)
{
	const struct pclntab *table = &object->go->table;
	unsigned entry_size = table->has_start_lines ? 16 : 20;
	struct pc_value index;

	if (function->inline_tree == UINT32_MAX ||
	    !pclntab_value(table, function, function->inlinings, *elf_vaddr, &index) ||
	    index.value < 0)
		return NULL;

	struct cursor entry = pclntab_at(
		table->function_data, function->inline_tree + (uint64_t)index.value * entry_size);

	cursor_take(&entry, table->has_start_lines ? 4 : 12);

	const char *name = string_at(object, table->names, cursor_u32(&entry));

	*elf_vaddr = function->start + cursor_u32(&entry);
	return !entry.failed && *elf_vaddr < function->end ? name : NULL;
}

bool go_code_find_frames(struct object *object, uint64_t elf_vaddr, bool lines,
			 struct object_frames *frames)
{
	struct go_function function;
	struct object_frame frame = {0};
	uint32_t index;

	if (!find(object, elf_vaddr, &index, &function))
		return false;
	do {
		if (lines)
			frame = source_of(object, &function, elf_vaddr);
		frame.function = frames->count < DEEPEST_INLINING
					 ? leave_inlined(object, &function, &elf_vaddr)
					 : NULL;
		array_push(frames, frame);
	} while (frame.function);
	return true;
}
