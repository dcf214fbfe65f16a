#include "tables.h"

#include "base/limits.h"

/* Leaves room in the chunk for one more entry, and for its samples. */
#define ENOUGH_FOR_ONE_CHUNK (LIMIT_CHUNK / 4)

const struct stored_field data_module_fields[] = {STORED_FIELD(1, struct module, serial), {0}};

/* Fields of one kind stand together, since they compress better so. */
struct table_writer {
	const struct recording *recording;
	const struct written_tables *tables;
	struct buffer columns[TABLE_COLUMNS];
	uint64_t previous[TABLE_COLUMNS];
	struct map arguments; /* their numbers in the section, by address */
};

static void put_module(struct table_writer *writer, uint32_t id)
{
	const struct module *module = recording_module(writer->recording, id);
	AUTO_BUFFER struct buffer entry = {0};

	buffer_put_varint(&entry, module->kind);
	buffer_put_varint(&entry, module->arch);
	buffer_put_varint(&entry, (module->has_file_offsets ? MODULE_HAS_FILE_OFFSETS : 0) |
					  (module->loaded_at_stext ? MODULE_LOADED_AT_STEXT : 0));
	data_put_string(&entry, module->path);
	buffer_put_varint(&entry, module->identity.build_id.size);
	buffer_put(&entry, module->identity.build_id.bytes, module->identity.build_id.size);
	buffer_put_varint(&entry, module->identity.code_hash);
	buffer_put_varint(&entry, module->pid);
	buffer_put_varint(&entry, module->load_address);
	data_put_fields(&entry, data_module_fields, module);
	data_put_block(&writer->columns[0], &entry);
	buffer_put_varint(&writer->columns[1], module->image_size);
	buffer_put(&writer->columns[1], module->image, module->image_size);
}

/* Threads and forked children share their arguments, which are then stored once. */
static void put_arguments(struct table_writer *writer, const char *arguments)
{
	bool is_new = arguments && !map_get(&writer->arguments, (uintptr_t)arguments);

	if (is_new)
		map_set(&writer->arguments, (uintptr_t)arguments, writer->arguments.count + 1);
	buffer_put_varint(&writer->columns[2], map_get(&writer->arguments, (uintptr_t)arguments));
	if (is_new)
		data_put_string(&writer->columns[2], arguments);
}

static void put_thread(struct table_writer *writer, uint32_t id)
{
	const struct thread *thread = recording_thread(writer->recording, id);

	data_put_delta(&writer->columns[0], thread->pid, &writer->previous[0]);
	data_put_delta(&writer->columns[0], thread->tid, &writer->previous[0]);
	data_put_string(&writer->columns[1], thread->comm);
	put_arguments(writer, thread->arguments);
}

static void put_function(struct table_writer *writer, uint32_t id)
{
	const struct function *function = recording_function(writer->recording, id);

	buffer_put_varint(&writer->columns[0],
			  (uint64_t)stored_id(&writer->tables->modules, function->module) << 1 |
				  function->is_thumb);
	data_put_delta(&writer->columns[0], function->address, &writer->previous[0]);
	buffer_put_varint(&writer->columns[0], function->size);
	data_put_string(&writer->columns[1], function->name);
}

static void put_location(struct table_writer *writer, uint32_t id)
{
	const struct location *location = recording_location(writer->recording, id);

	buffer_put_varint(&writer->columns[0],
			  (uint64_t)stored_id(&writer->tables->modules, location->module)
					  << LOCATION_KIND_BITS |
				  location->kind);
	data_put_delta(&writer->columns[1], location->address, &writer->previous[1]);
}

static void put_naming(struct table_writer *writer, uint32_t location)
{
	uint32_t function = recording_location(writer->recording, location)->function;

	data_put_delta(&writer->columns[0], stored_id(&writer->tables->locations, location),
		       &writer->previous[0]);
	buffer_put_varint(&writer->columns[1], stored_id(&writer->tables->functions, function));
}

static void put_stack(struct table_writer *writer, uint32_t id)
{
	const struct stack_node *node = recording_stack(writer->recording, id);
	const struct listed_ids *stacks = &writer->tables->stacks;
	uint32_t caller =
		stack_is_empty(node->caller) ? node->caller : stored_id(stacks, node->caller);

	buffer_put_varint(&writer->columns[0], stored_id(stacks, id) - caller);
	buffer_put_varint(&writer->columns[1],
			  stored_id(&writer->tables->locations, node->location));
}

struct stored_table {
	enum section_tag tag;
	void (*put)(struct table_writer *writer, uint32_t id);
	struct listed_ids *listed;
};

static size_t columns_size(const struct table_writer *writer)
{
	size_t size = 0;

	for (size_t i = 0; i < TABLE_COLUMNS; i++)
		size += writer->columns[i].size;
	return size;
}

static void put_table(struct buffer *out, const struct written_tables *tables,
		      const struct stored_table *table)
{
	struct table_writer writer = {.recording = tables->recording, .tables = tables};
	AUTO_BUFFER struct buffer section = {0};
	struct listed_ids *listed = table->listed;
	size_t first = listed->written;

	while (listed->written < MIN(listed->waiting.count, first + LIMIT_SECTION_ENTRIES) &&
	       out->size + columns_size(&writer) < ENOUGH_FOR_ONE_CHUNK)
		table->put(&writer, listed->waiting.items[listed->written++]);
	if (listed->written == first)
		return;
	buffer_put_varint(&section, listed->first_waiting + first);
	buffer_put_varint(&section, listed->written - first);
	for (size_t i = 0; i < TABLE_COLUMNS; i++) {
		if (i < UNTAGGED_TABLE_COLUMNS)
			data_put_block(&section, &writer.columns[i]);
		else
			data_put_column(&section, i + 1, &writer.columns[i]);
		buffer_free(&writer.columns[i]);
	}
	map_free(&writer.arguments, NULL);
	data_put_tagged(out, table->tag, &section);
}

bool data_put_tables(struct buffer *out, struct written_tables *tables)
{
	/* Each refers only to those before it. */
	const struct stored_table all[] = {
		{SECTION_MODULES, put_module, &tables->modules},
		{SECTION_THREADS, put_thread, &tables->threads},
		{SECTION_FUNCTIONS, put_function, &tables->functions},
		{SECTION_LOCATIONS, put_location, &tables->locations},
		{SECTION_NAMES, put_naming, &tables->namings},
		{SECTION_STACKS, put_stack, &tables->stacks},
	};

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		struct listed_ids *listed = all[i].listed;

		put_table(out, tables, &all[i]);
		if (listed->written < listed->waiting.count)
			return false;
		listed->first_waiting += listed->written;
		listed->waiting.count = listed->written = 0;
	}
	return true;
}
