/* An object's tables of symbols, each read on first use. */
#include "lib/object/dwarf/frame_ranges.h"
#include "state.h"

struct symbol_table *object_table(struct object *object, struct symbol_table **table,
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
	return object_table(object, &object->named, symbols_read_functions);
}

struct symbol_table *object_framed_functions(struct object *object)
{
	return object_table(object, &object->framed, read_frame_ranges);
}
