/* An object's beginning and end. */
#include "lib/object/go/go_code.h"
#include "state.h"

struct object *object_create(struct elf_file *file)
{
	struct object *object = NEW(struct object);

	object->file = file;
	if (file->is_cut_off)
		object_note_problem(object, error_new("%s is cut off or damaged", file->path));
	return object;
}

struct error *object_open(const char *path, struct object **object)
{
	struct elf_file *file;

	TRY(elf_file_open(path, &file));
	*object = object_create(file);
	return NULL;
}

struct error *object_open_image(const char *name, const void *bytes, size_t size,
				struct object **object)
{
	struct elf_file *file;

	TRY(elf_file_open_image(name, bytes, size, &file));
	*object = object_create(file);
	return NULL;
}

static void destroy_table(void *table)
{
	symbol_table_destroy(table);
}

void object_destroy(struct object *object)
{
	if (!object)
		return;
	cfi_tables_destroy(object->cfi);
	go_code_destroy(object->go);
	debug_info_destroy(object->debug_info);
	symbol_table_destroy(object->named);
	symbol_table_destroy(object->stubs);
	symbol_table_destroy(object->framed);
	map_free(&object->called, destroy_table);
	map_free(&object->code_memo, NULL);
	array_free(&object->known_starts);
	symbol_table_destroy(object->variables);
	array_free(&object->modes);
	arena_free(&object->names);
	elf_file_destroy(object->file);
	elf_file_destroy(object->debug);
	elf_file_destroy(object->supplement);
	free(object->target_root);
	free(object->problem);
	free(object);
}
