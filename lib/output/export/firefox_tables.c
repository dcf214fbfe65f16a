#include "firefox_tables.h"

#include "model/module_role.h"
#include "model/script_code.h"

#define NO_INDEX UINT32_MAX
#define RESOURCE_LIBRARY 1

struct firefox_function {
	uint32_t name, file, resource;
};

struct firefox_frame {
	uint32_t function, line, inline_depth, category;
};

struct firefox_stack {
	uint32_t prefix, frame;
};

struct firefox_tables {
	struct profile *profile;
	struct intern_table strings, resources, frames, stacks;
	ARRAY(struct firefox_function) functions;
	struct map by_function, by_stack; /* indexes plus one */
	ARRAY(uint32_t) pending;	  /* stacks not yet added, innermost first */
};

#define TABLE_OF(type) INTERN_TABLE(sizeof(type), sizeof(type))

struct firefox_tables *firefox_tables_create(struct profile *profile)
{
	struct firefox_tables *tables = NEW(struct firefox_tables);

	*tables = (struct firefox_tables){profile, TABLE_OF(const char *), TABLE_OF(uint32_t),
					  .frames = TABLE_OF(struct firefox_frame),
					  .stacks = TABLE_OF(struct firefox_stack)};
	return tables;
}

uint32_t firefox_add_string(struct firefox_tables *tables, const char *text)
{
	return text ? intern(&tables->strings, (const void *)&text) : NO_INDEX;
}

static enum firefox_category category_of(const struct module *module)
{
	if (module_is_kernel(module))
		return CATEGORY_KERNEL;
	if (module->kind == MODULE_JIT || module->kind == MODULE_SCRIPT)
		return CATEGORY_JIT;
	if (module->kind == MODULE_UNKNOWN)
		return CATEGORY_OTHER;
	return module_is_program(module) ? CATEGORY_PROGRAM : CATEGORY_LIBRARY;
}

/* An `id` of NO_INDEX is the mark of a truncated stack. */
static uint32_t add_function(struct firefox_tables *tables, uint32_t id, const char *file)
{
	const struct profile *profile = tables->profile;

	if (!map_get(&tables->by_function, id)) {
		const struct source_function *source =
			id == NO_INDEX ? NULL : source_function(profile->functions, id);
		struct firefox_function function = {
			firefox_add_string(tables, source ? source->name : TRUNCATED_FRAME),
			NO_INDEX, NO_INDEX};

		if (source) {
			uint32_t module = firefox_add_string(
				tables, recording_module(profile->recording, source->module)->name);

			function.resource = intern(&tables->resources, &module);
		}
		array_push(&tables->functions, function);
		map_set(&tables->by_function, id, tables->functions.count);
	}

	uint32_t index = map_get(&tables->by_function, id) - 1;

	if (tables->functions.items[index].file == NO_INDEX)
		tables->functions.items[index].file = firefox_add_string(tables, file);
	return index;
}

static uint32_t add_call(struct firefox_tables *tables, uint32_t prefix,
			 const struct firefox_frame *frame)
{
	return intern(&tables->stacks,
		      &(struct firefox_stack){prefix, intern(&tables->frames, frame)});
}

static uint32_t add_location(struct firefox_tables *tables, uint32_t prefix, uint32_t location)
{
	const struct profile *profile = tables->profile;
	const struct module *module = recording_module(
		profile->recording,
		recording_location(profile->recording,
				   location_as_source(profile->recording, location))
			->module);
	const struct source_frame *sources;
	const uint32_t *ids;

	symbolizer_frames(profile->symbolizer, location, true, &sources);
	for (size_t count = source_functions_at(profile->functions, location, &ids), i = count;
	     i--;) {
		uint32_t function = add_function(tables, ids[i], sources[i].file);
		/* A function has one file here, and a line of another would point at other code. */
		bool has_line =
			sources[i].line && tables->functions.items[function].file ==
						   firefox_add_string(tables, sources[i].file);

		prefix = add_call(tables, prefix,
				  &(struct firefox_frame){function,
							  has_line ? sources[i].line : NO_INDEX,
							  count - 1 - i, category_of(module)});
	}
	return prefix;
}

static uint32_t add_chain(struct firefox_tables *tables, uint32_t stack)
{
	const struct recording *recording = tables->profile->recording;

	for (; !stack_is_empty(stack) && !map_get(&tables->by_stack, stack);
	     stack = recording_stack(recording, stack)->caller)
		array_push(&tables->pending, stack);

	uint32_t index = map_get(&tables->by_stack, stack) - 1;

	if (stack_is_empty(stack) && stack_end_is_truncated(stack))
		index = add_call(tables, NO_INDEX,
				 &(struct firefox_frame){add_function(tables, NO_INDEX, NULL),
							 .line = NO_INDEX});
	while (tables->pending.count) {
		stack = tables->pending.items[--tables->pending.count];
		index = add_location(tables, index, recording_stack(recording, stack)->location);
		map_set(&tables->by_stack, stack, index + 1);
	}
	return index;
}

static const struct firefox_stack *stack_at(const struct firefox_tables *tables, uint32_t index)
{
	return intern_item(&tables->stacks, index);
}

static const struct firefox_frame *frame_at(const struct firefox_tables *tables, uint32_t index)
{
	return intern_item(&tables->frames, index);
}

/* The viewer colours a sample by its innermost frame, so that one carries the state. */
uint32_t firefox_add_stack(struct firefox_tables *tables, const struct sample *sample)
{
	uint32_t index = add_chain(tables, sample->stack);
	struct firefox_frame leaf = *frame_at(tables, stack_at(tables, index)->frame);

	if (sample->state <= STATE_RUNNING)
		return index;
	leaf.category = sample->state == STATE_BLOCKED ? CATEGORY_BLOCKED : CATEGORY_RUNNABLE;
	return add_call(tables, stack_at(tables, index)->prefix, &leaf);
}

void firefox_begin_table(struct json *json, const char *key, size_t count)
{
	json_begin_object(json, key);
	json_unsigned(json, "length", count);
}

void firefox_put_constant(struct json *json, const char *key, size_t count, int64_t value)
{
	FIREFOX_COLUMN(json, key, count,
		       value == FIREFOX_NULL ? json_null(json, NULL)
					     : json_signed(json, NULL, value));
}

static void put_index(struct json *json, uint32_t index)
{
	if (index == NO_INDEX)
		json_null(json, NULL);
	else
		json_unsigned(json, NULL, index);
}

static void write_stacks(struct json *json, const struct firefox_tables *tables)
{
	size_t count = tables->stacks.count;

	firefox_begin_table(json, "stackTable", count);
	FIREFOX_COLUMN(json, "prefix", count, put_index(json, stack_at(tables, i)->prefix));
	FIREFOX_COLUMN(json, "frame", count, put_index(json, stack_at(tables, i)->frame));
	json_end_object(json);
}

static void write_frames(struct json *json, const struct firefox_tables *tables)
{
	static const char *const unknown[] = {"nativeSymbol", "innerWindowID", "column"};
	size_t count = tables->frames.count;

	firefox_begin_table(json, "frameTable", count);
	FIREFOX_COLUMN(json, "func", count, put_index(json, frame_at(tables, i)->function));
	FIREFOX_COLUMN(json, "line", count, put_index(json, frame_at(tables, i)->line));
	FIREFOX_COLUMN(json, "inlineDepth", count,
		       put_index(json, frame_at(tables, i)->inline_depth));
	FIREFOX_COLUMN(json, "category", count, put_index(json, frame_at(tables, i)->category));
	firefox_put_constant(json, "subcategory", count, 0);
	firefox_put_constant(json, "address", count, -1);
	for (size_t i = 0; i < COUNT_OF(unknown); i++)
		firefox_put_constant(json, unknown[i], count, FIREFOX_NULL);
	json_end_object(json);
}

static void write_functions(struct json *json, const struct firefox_tables *tables)
{
	const struct firefox_function *functions = tables->functions.items;
	size_t count = tables->functions.count;

	firefox_begin_table(json, "funcTable", count);
	FIREFOX_COLUMN(json, "name", count, put_index(json, functions[i].name));
	FIREFOX_COLUMN(json, "fileName", count, put_index(json, functions[i].file));
	FIREFOX_COLUMN(json, "resource", count,
		       json_signed(json, NULL, (int32_t)functions[i].resource));
	FIREFOX_COLUMN(json, "isJS", count, json_bool(json, NULL, false));
	FIREFOX_COLUMN(json, "relevantForJS", count, json_bool(json, NULL, false));
	firefox_put_constant(json, "lineNumber", count, FIREFOX_NULL);
	firefox_put_constant(json, "columnNumber", count, FIREFOX_NULL);
	json_end_object(json);
}

/* With no `lib`, the viewer has nothing to ask a symbol server about. */
static void write_resources(struct json *json, const struct firefox_tables *tables)
{
	static const char *const of_symbols[] = {"libIndex", "address", "name", "functionSize"};
	const uint32_t *names = tables->resources.items;
	size_t count = tables->resources.count;

	firefox_begin_table(json, "resourceTable", count);
	FIREFOX_COLUMN(json, "name", count, put_index(json, names[i]));
	firefox_put_constant(json, "type", count, RESOURCE_LIBRARY);
	firefox_put_constant(json, "lib", count, FIREFOX_NULL);
	firefox_put_constant(json, "host", count, FIREFOX_NULL);
	json_end_object(json);
	firefox_begin_table(json, "nativeSymbols", 0);
	for (size_t i = 0; i < COUNT_OF(of_symbols); i++)
		firefox_put_constant(json, of_symbols[i], 0, 0);
	json_end_object(json);
}

void firefox_write_tables(struct json *json, const struct firefox_tables *tables)
{
	const char *const *strings = (const char *const *)tables->strings.items;

	write_stacks(json, tables);
	write_frames(json, tables);
	write_functions(json, tables);
	write_resources(json, tables);
	FIREFOX_COLUMN(json, "stringArray", tables->strings.count,
		       json_string(json, NULL, strings[i]));
}

void firefox_tables_destroy(struct firefox_tables *tables)
{
	intern_free(&tables->strings);
	intern_free(&tables->resources);
	intern_free(&tables->frames);
	intern_free(&tables->stacks);
	array_free(&tables->functions);
	map_free(&tables->by_function, NULL);
	map_free(&tables->by_stack, NULL);
	array_free(&tables->pending);
	free(tables);
}
