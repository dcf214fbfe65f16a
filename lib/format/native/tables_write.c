#include "tables.h"

#include "base/limits.h"

enum {
	/* Leaves room in the chunk for one more entry, and for its samples. */
	ENOUGH_FOR_ONE_CHUNK = LIMIT_CHUNK / 4,
	COLUMN_COUNT = 2,
};

/* Fields of one kind stand together, since they compress better so. */
struct table_writer {
	const struct recording *recording;
	const struct id_list *named;
	struct buffer columns[COLUMN_COUNT];
	uint64_t previous[COLUMN_COUNT];
};

struct written_tables data_tables_at_start(void)
{
	return (struct written_tables){.modules = 1,
				       .threads = 1,
				       .functions = 1,
				       .locations = 1,
				       .stacks = STACK_END_COUNT};
}

size_t data_tables_pending(const struct written_tables *written, const struct recording *recording)
{
	size_t bytes = 24 * (recording->threads.count - written->threads) +
		       64 * (recording->locations.count - written->locations) +
		       4 * (recording->stacks.count - written->stacks + written->named.count);

	return bytes + 128 * (recording->modules.count - written->modules);
}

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
	data_put_block(&writer->columns[0], &entry);
	buffer_put_varint(&writer->columns[1], module->image_size);
	buffer_put(&writer->columns[1], module->image, module->image_size);
}

static void put_thread(struct table_writer *writer, uint32_t id)
{
	const struct thread *thread = recording_thread(writer->recording, id);

	data_put_delta(&writer->columns[0], thread->pid, &writer->previous[0]);
	data_put_delta(&writer->columns[0], thread->tid, &writer->previous[0]);
	data_put_string(&writer->columns[1], thread->comm);
}

static void put_function(struct table_writer *writer, uint32_t id)
{
	const struct function *function = recording_function(writer->recording, id);

	buffer_put_varint(&writer->columns[0],
			  (uint64_t)function->module << 1 | function->is_thumb);
	data_put_delta(&writer->columns[0], function->address, &writer->previous[0]);
	buffer_put_varint(&writer->columns[0], function->size);
	data_put_string(&writer->columns[1], function->name);
}

static void put_location(struct table_writer *writer, uint32_t id)
{
	const struct location *location = recording_location(writer->recording, id);

	buffer_put_varint(&writer->columns[0],
			  (uint64_t)location->module << LOCATION_KIND_BITS | location->kind);
	data_put_delta(&writer->columns[1], location->address, &writer->previous[1]);
}

static void put_name(struct table_writer *writer, uint32_t index)
{
	uint32_t location = writer->named->items[index];

	data_put_delta(&writer->columns[0], location, &writer->previous[0]);
	buffer_put_varint(&writer->columns[1],
			  recording_location(writer->recording, location)->function);
}

static void put_stack(struct table_writer *writer, uint32_t id)
{
	const struct stack_node *node = recording_stack(writer->recording, id);

	buffer_put_varint(&writer->columns[0], id - node->caller);
	buffer_put_varint(&writer->columns[1], node->location);
}

struct table {
	enum section_tag tag;
	void (*put)(struct table_writer *writer, uint32_t id);
	size_t *written, count;
};

static void put_table(struct buffer *out, struct table_writer writer, const struct table *table)
{
	AUTO_BUFFER struct buffer section = {0};
	size_t first = *table->written, id = first;

	while (id < table->count && id - first < LIMIT_SECTION_ENTRIES &&
	       out->size + writer.columns[0].size + writer.columns[1].size < ENOUGH_FOR_ONE_CHUNK)
		table->put(&writer, id++);
	if (id == first)
		return;
	buffer_put_varint(&section, first);
	buffer_put_varint(&section, id - first);
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		data_put_block(&section, &writer.columns[i]);
		buffer_free(&writer.columns[i]);
	}
	data_put_section(out, table->tag, &section);
	*table->written = id;
}

bool data_put_tables(struct buffer *out, const struct recording *recording,
		     struct written_tables *written)
{
	/* Each refers only to those before it. */
	const struct table tables[] = {
		{SECTION_MODULES, put_module, &written->modules, recording->modules.count},
		{SECTION_THREADS, put_thread, &written->threads, recording->threads.count},
		{SECTION_FUNCTIONS, put_function, &written->functions, recording->functions.count},
		{SECTION_LOCATIONS, put_location, &written->locations, recording->locations.count},
		{SECTION_NAMES, put_name, &written->names, written->named.count},
		{SECTION_STACKS, put_stack, &written->stacks, recording->stacks.count},
	};

	for (size_t i = 0; i < COUNT_OF(tables); i++) {
		put_table(out,
			  (struct table_writer){.recording = recording, .named = &written->named},
			  &tables[i]);
		if (*tables[i].written < tables[i].count)
			return false;
	}
	written->named.count = written->names = 0;
	return true;
}
