#include "tables.h"

#include "base/limits.h"

#define UNDEFINED SIZE_MAX

struct table_reader {
	struct read_tables *tables;
	struct cursor columns[TABLE_COLUMNS];
	uint64_t previous[TABLE_COLUMNS];
	struct string_list arguments; /* of the section's threads so far */
	uint32_t id;		      /* the file's, of the entry being read */
};

static size_t index_of(const struct id_map *map, uint64_t id)
{
	size_t started = COUNT_BEFORE(i, map->ranges.count, map->ranges.items[i].first_id <= id);

	if (!started)
		return UNDEFINED;

	const struct id_range *range = &map->ranges.items[started - 1];
	size_t end = started < map->ranges.count ? range[1].index : map->ids.count;

	return id - range->first_id < end - range->index ? range->index + (id - range->first_id)
							 : UNDEFINED;
}

uint32_t data_map_id(struct read_tables *tables, const struct id_map *map, uint64_t id)
{
	size_t index = index_of(map, id);

	tables->met_undefined |= id && index == UNDEFINED;
	return index == UNDEFINED ? 0 : map->ids.items[index];
}

uint32_t data_map_stack(struct read_tables *tables, uint64_t id)
{
	uint32_t stack = data_map_id(tables, &tables->stacks, id);

	return stack ? stack : recording_add_stack(tables->recording, STACK_LOST, 0);
}

static uint32_t get_module(struct table_reader *reader)
{
	struct recording *recording = reader->tables->recording;
	struct cursor entry = data_get_block(&reader->columns[0]);
	/* An unknown kind keeps its stored names, and no file is sought for it. */
	struct module module = {
		.kind = data_get_kind(&entry, MODULE_KIND_COUNT - 1, MODULE_MEMORY)};
	struct build_id *build_id = &module.identity.build_id;

	module.arch = data_get_arch(&entry);

	uint64_t flags = cursor_varint(&entry);

	module.has_file_offsets = flags & MODULE_HAS_FILE_OFFSETS;
	module.loaded_at_stext = flags & MODULE_LOADED_AT_STEXT;
	module.path = data_get_string(&entry, recording);
	build_id->size = data_get_up_to(&entry, sizeof(build_id->bytes));
	for (size_t i = 0; i < build_id->size; i++)
		build_id->bytes[i] = cursor_u8(&entry);
	module.identity.code_hash = cursor_varint(&entry);
	module.pid = data_get_u32(&entry);
	module.load_address = cursor_varint(&entry);
	data_get_fields(&entry, data_module_fields, &module, recording);
	data_check_part(&reader->columns[0], &entry);

	size_t image_size = data_get_up_to(&reader->columns[1], LIMIT_MODULE_IMAGE);

	module.image = image_size ? cursor_take(&reader->columns[1], image_size) : NULL;
	module.image_size = module.image ? image_size : 0;

	uint32_t id = recording_add_module(recording, &module);

	map_set(&reader->tables->kernel_shifts, reader->id,
		module_shift(recording_module(recording, id), module.load_address));
	return id;
}

static const char *get_arguments(struct table_reader *reader)
{
	struct cursor *in = &reader->columns[2];
	size_t number = in->left ? data_get_up_to(in, reader->arguments.count + 1) : 0;

	if (number > reader->arguments.count)
		array_push(&reader->arguments, data_get_string(in, reader->tables->recording));
	return number ? reader->arguments.items[number - 1] : NULL;
}

static uint32_t get_thread(struct table_reader *reader)
{
	struct recording *recording = reader->tables->recording;
	uint32_t pid = data_get_delta(&reader->columns[0], &reader->previous[0]);
	uint32_t tid = data_get_delta(&reader->columns[0], &reader->previous[0]);
	const char *comm = data_get_string(&reader->columns[1], recording);

	return recording_add_thread_copy(recording,
					 &(struct thread){comm, pid, tid, get_arguments(reader)});
}

static uint32_t get_function(struct table_reader *reader)
{
	struct read_tables *tables = reader->tables;
	uint64_t coded = cursor_varint(&reader->columns[0]), module = coded >> 1;
	struct function function = {
		.module = data_map_id(tables, &tables->modules, module),
		.is_thumb = coded & 1,
		.address = data_get_delta(&reader->columns[0], &reader->previous[0]) +
			   map_get(&tables->kernel_shifts, module),
	};

	function.size = cursor_varint(&reader->columns[0]);
	function.name = data_get_string(&reader->columns[1], tables->recording);
	return function.module ? recording_add_function(tables->recording, &function) : 0;
}

static uint32_t get_location(struct table_reader *reader)
{
	struct read_tables *tables = reader->tables;
	uint64_t coded = cursor_varint(&reader->columns[0]), stored = coded >> LOCATION_KIND_BITS;
	uint32_t kind = coded & ((1 << LOCATION_KIND_BITS) - 1);
	uint32_t module = data_map_id(tables, &tables->modules, stored);
	uint64_t address = data_get_delta(&reader->columns[1], &reader->previous[1]);

	if (kind > LOCATION_DATA)
		kind = LOCATION_PC;
	if (stored && !module)
		return 0;
	return recording_add_location(tables->recording, module,
				      address + map_get(&tables->kernel_shifts, stored), kind);
}

static void get_name(struct table_reader *reader)
{
	struct read_tables *tables = reader->tables;
	uint32_t id = data_map_id(tables, &tables->locations,
				  data_get_delta(&reader->columns[0], &reader->previous[0]));
	uint32_t function_id =
		data_map_id(tables, &tables->functions, cursor_varint(&reader->columns[1]));
	struct location *location = recording_location(tables->recording, id);
	const struct function *function = recording_function(tables->recording, function_id);
	bool is_jit = recording_module(tables->recording, location->module)->kind == MODULE_JIT;
	bool is_in_compilation =
		is_jit && recording_module(tables->recording, function->module)->kind == MODULE_JIT;

	if (function_id && function->module != location->module && !is_in_compilation)
		return;
	/* JIT names can be withdrawn. Elsewhere a stripped twin must not undo a name. */
	if (is_jit || function->name || !location->function)
		location->function = function_id;
}

static uint32_t get_stack(struct table_reader *reader)
{
	struct read_tables *tables = reader->tables;
	uint64_t distance = data_get_up_to(&reader->columns[0], reader->id);
	uint32_t location =
		data_map_id(tables, &tables->locations, cursor_varint(&reader->columns[1]));
	uint32_t caller = reader->id - distance, depth = 1;

	if (!stack_is_empty(caller)) {
		size_t index = index_of(&tables->stacks, caller);

		depth += index == UNDEFINED ? 0 : tables->depths.items[index];
		caller = data_map_id(tables, &tables->stacks, caller);
	}
	if (!distance || depth > LIMIT_STACK_DEPTH)
		cursor_fail(&reader->columns[0]);
	array_push(&tables->depths, depth);
	return recording_add_stack(tables->recording, caller, location);
}

/* Returns the id after the section's last. */
static uint64_t begin_entries(struct cursor *in, struct table_reader *reader)
{
	reader->id = data_get_up_to(in, UINT32_MAX - LIMIT_SECTION_ENTRIES);

	uint64_t end = reader->id + data_get_up_to(in, LIMIT_SECTION_ENTRIES);

	reader->columns[0] = data_get_block(in);
	reader->columns[1] = data_get_block(in);
	while (in->left) {
		uint64_t tag = cursor_varint(in);
		struct cursor column = data_get_block(in);

		if (tag > UNTAGGED_TABLE_COLUMNS && tag <= TABLE_COLUMNS)
			reader->columns[tag - 1] = column;
	}
	return end;
}

static void end_entry(struct cursor *in, struct table_reader *reader)
{
	for (size_t i = 0; i < TABLE_COLUMNS; i++)
		data_check_part(in, &reader->columns[i]);
	reader->id++;
}

static void get_names(struct cursor *in, struct table_reader *reader)
{
	for (uint64_t end = begin_entries(in, reader); reader->id < end && !in->failed;
	     end_entry(in, reader))
		get_name(reader);
}

static void get_definitions(struct cursor *in, struct table_reader *reader, struct id_map *map,
			    uint32_t (*get)(struct table_reader *reader))
{
	uint64_t end = begin_entries(in, reader);

	if (reader->id < MAX(map->next_id, get == get_stack ? STACK_END_COUNT : 1))
		cursor_fail(in);
	if (in->failed || reader->id == end)
		return;
	if (reader->id != map->next_id)
		array_push(&map->ranges, (struct id_range){reader->id, map->ids.count});
	for (; reader->id < end && !in->failed; end_entry(in, reader))
		array_push(&map->ids, get(reader));
	map->next_id = reader->id;
}

void data_get_table(struct cursor *in, uint64_t tag, struct read_tables *tables)
{
	struct table_reader reader = {.tables = tables};

	if (tag == SECTION_MODULES)
		get_definitions(in, &reader, &tables->modules, get_module);
	else if (tag == SECTION_THREADS)
		get_definitions(in, &reader, &tables->threads, get_thread);
	else if (tag == SECTION_FUNCTIONS)
		get_definitions(in, &reader, &tables->functions, get_function);
	else if (tag == SECTION_LOCATIONS)
		get_definitions(in, &reader, &tables->locations, get_location);
	else if (tag == SECTION_NAMES)
		get_names(in, &reader);
	else if (tag == SECTION_STACKS)
		get_definitions(in, &reader, &tables->stacks, get_stack);
	array_free(&reader.arguments);
}

void data_tables_free(struct read_tables *tables)
{
	struct id_map *maps[] = {&tables->modules, &tables->threads, &tables->functions,
				 &tables->locations, &tables->stacks};

	for (size_t i = 0; i < COUNT_OF(maps); i++) {
		array_free(&maps[i]->ids);
		array_free(&maps[i]->ranges);
		maps[i]->next_id = 0;
	}
	array_free(&tables->depths);
	map_free(&tables->kernel_shifts, NULL);
}
