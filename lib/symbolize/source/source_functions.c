/* Decides which frames are one function. */
#include "symbolize/source_functions.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "labels.h"
#include "model/script_code.h"
#include "short_name.h"

/* What the name does not settle stays 0. It has no padding. */
struct function_key {
	uint64_t name, file, distinction;
	uint32_t module, line;
};

struct source_functions {
	struct recording *recording;
	struct symbolizer *symbolizer;
	enum function_grain grain;
	struct intern_table keys;
	ARRAY(struct labelled *) all;	/* by the id of their key */
	ARRAY(uint32_t) ids, ends;	/* of all locations' frames; where each location's end */
	struct map by_entry, by_symbol; /* ids plus one */
	struct map claimed;		/* names without DWARF that a symbol has taken, by module */
	struct arena arena;
};

struct source_functions *source_functions_create(struct recording *recording,
						 struct symbolizer *symbolizer,
						 enum function_grain grain)
{
	struct source_functions *functions = NEW(struct source_functions);

	functions->recording = recording;
	functions->symbolizer = symbolizer;
	functions->grain = grain;
	functions->keys = INTERN_TABLE(sizeof(struct function_key), sizeof(struct function_key));
	return functions;
}

static const char *span(struct source_functions *functions, const char *text, size_t length)
{
	return string_pool_add_span(&functions->recording->strings, text, length);
}

static bool is_demangled(const char *mangled, const char *name)
{
	return mangled && mangled != name && *mangled == '_';
}

/* `name` and `bare_name` may end in what a compiler appends to a clone. */
static void set_names(struct source_functions *functions, struct labelled *labelled,
		      const char *name, const char *bare_name, bool has_signature)
{
	struct source_function *function = &labelled->function;
	bool is_compiled = !module_is_script(functions->recording, function->module);
	const char *original =
		is_compiled ? span(functions, name, length_without_clone_suffix(name)) : name;
	const char *clone = strchr(name + strlen(original), '.');
	bool keeps_clones = functions->grain == GRAIN_SYMBOL || !is_compiled;

	function->name = keeps_clones ? name : original;
	function->bare_name =
		span(functions, bare_name,
		     keeps_clones ? strlen(bare_name) : length_without_clone_suffix(bare_name));
	labelled->signature =
		has_signature ? strstr(original, function->bare_name) ?: function->bare_name : NULL;
	labelled->clone_suffix =
		keeps_clones && clone ? span(functions, clone, strcspn(clone, "]")) : "";
	labels_prepare(labelled, functions->recording,
		       symbolizer_options(functions->symbolizer)->full_names);
}

static struct labelled describe_symbol(struct source_functions *functions, uint32_t id,
				       struct source_entry *entry)
{
	const struct symbol_info *symbol = symbolizer_symbol(functions->symbolizer, id);
	struct labelled labelled = {
		.function = {.module = symbol->module, .symbol = id, .is_named = symbol->mangled},
		.entry = entry,
		.address = symbol->address};

	set_names(functions, &labelled, symbol->name, symbol->bare_name,
		  is_demangled(symbol->mangled, symbol->name));
	return labelled;
}

/* `raw` is mangled, or else as the source has it. */
static struct labelled describe_inlined(struct source_functions *functions, uint32_t host,
					const char *raw, struct source_entry *entry)
{
	const struct symbol_info *symbol = symbolizer_symbol(functions->symbolizer, host);
	const char *name = symbolizer_readable(functions->symbolizer, raw, true);
	bool was_mangled = strcmp(name, raw) != 0;
	struct labelled labelled = {.function = {.module = symbol->module,
						 .symbol = host,
						 .is_inlined = true,
						 .is_named = true},
				    .entry = entry,
				    .address = symbol->address};

	set_names(functions, &labelled, name,
		  was_mangled ? symbolizer_readable(functions->symbolizer, raw, false) : name,
		  entry && (was_mangled || strstr(name, "::") || strchr(name, '<')));
	return labelled;
}

static uint32_t add(struct source_functions *functions, const struct labelled *labelled,
		    struct function_key key)
{
	key.name = (uintptr_t)labelled->function.name;
	key.module = labelled->function.module;

	uint32_t id = intern(&functions->keys, &key);

	if (id == functions->all.count)
		array_push(&functions->all,
			   arena_copy(&functions->arena, labelled, sizeof(*labelled)));
	return id;
}

static uint32_t id_of_entry(struct source_functions *functions, uint32_t host,
			    struct source_entry *entry)
{
	uint32_t known = map_get(&functions->by_entry, (uintptr_t)entry);

	if (known)
		return known - 1;

	const struct source_identity *identity = source_entry_identity(entry);
	struct labelled labelled = describe_inlined(functions, host, identity->name, entry);
	struct function_key key = {0};

	if (identity->is_local || labelled.is_lambda) {
		struct source_place place = source_entry_place(entry);

		/* Units spell a header's folder in their own ways. */
		key.file = place.file ? (uintptr_t)recording_string(functions->recording,
								    path_base_name(place.file))
				      : 0;
		key.line = place.line;
		key.distinction = (uintptr_t)identity->closure;
	}
	/* Two closures of a Rust function differ only in a hash that demangling drops. */
	if (labelled.is_lambda && !identity->closure &&
	    text_ends_with(labelled.function.name, "}}"))
		key.distinction = (uintptr_t)recording_string(functions->recording, identity->name);

	uint32_t id = add(functions, &labelled, key);

	map_set(&functions->by_entry, (uintptr_t)entry, id + 1);
	return id;
}

/* Without DWARF, static functions of one name are told apart only by being several symbols. */
static uint32_t id_of_bare_symbol(struct source_functions *functions,
				  const struct labelled *labelled)
{
	const struct symbol_info *symbol =
		symbolizer_symbol(functions->symbolizer, labelled->function.symbol);
	bool is_clone = symbol->name != labelled->function.name;
	bool is_unique = symbol->mangled && text_starts_with(symbol->mangled, "_ZN") &&
			 !labelled->is_lambda && !strstr(symbol->mangled, "_GLOBAL__N");
	uint32_t id = add(functions, labelled, (struct function_key){0});

	if (is_clone || is_unique)
		return id;
	if (map_get(&functions->claimed, id))
		return add(functions, labelled,
			   (struct function_key){.distinction = labelled->function.symbol + 1});
	map_set(&functions->claimed, id, true);
	return id;
}

/* A linker that folds equal code leaves a symbol on what DWARF calls another function. */
static bool are_one_function(const struct labelled *symbol, const struct labelled *declared)
{
	if (symbol->is_lambda || declared->is_lambda)
		return symbol->is_lambda && declared->is_lambda;
	return strstr(declared->function.short_name,
		      short_name_last_part(symbol->function.short_name));
}

static uint32_t find_outermost(struct source_functions *functions, uint32_t symbol,
			       struct source_entry *entry)
{
	struct labelled own = describe_symbol(functions, symbol, entry);

	if (functions->grain == GRAIN_SYMBOL) {
		own.entry = own.is_lambda ? entry : NULL;
		return add(functions, &own, (struct function_key){.distinction = symbol + 1});
	}
	if (entry && source_entry_identity(entry)->name) {
		struct labelled declared = describe_inlined(
			functions, symbol, source_entry_identity(entry)->name, entry);

		if (are_one_function(&own, &declared)) {
			uint32_t id = id_of_entry(functions, symbol, entry);

			/* Its symbol has the name that people know it by, and the parameters. */
			if (functions->all.items[id]->function.is_inlined)
				*functions->all.items[id] = own;
			return id;
		}
	}
	own.entry = NULL;

	uint32_t id = id_of_bare_symbol(functions, &own);

	functions->all.items[id]->function.is_inlined = false;
	return id;
}

static uint32_t id_of_frame(struct source_functions *functions, uint32_t symbol,
			    const struct source_frame *frame)
{
	if (!frame->inlined) {
		if (!map_get(&functions->by_symbol, symbol))
			map_set(&functions->by_symbol, symbol,
				1 + find_outermost(functions, symbol, frame->entry));
		return map_get(&functions->by_symbol, symbol) - 1;
	}
	if (frame->entry && source_entry_identity(frame->entry)->name)
		return id_of_entry(functions, symbol, frame->entry);

	struct labelled labelled = describe_inlined(functions, symbol, frame->function, NULL);

	return add(functions, &labelled, (struct function_key){0});
}

static bool may_be_lambda(const struct symbol_info *symbol)
{
	return strstr(symbol->bare_name, "operator()") || strstr(symbol->bare_name, "{closure");
}

static void add_location(struct source_functions *functions, uint32_t location)
{
	if (functions->grain == GRAIN_SOURCE)
		location = location_as_source(functions->recording, location);

	uint32_t symbol = symbolizer_symbol_id(functions->symbolizer, location);
	const struct source_frame *frames = &(struct source_frame){0};
	size_t first = 0, count = 1;

	if (functions->grain == GRAIN_SOURCE ||
	    (!map_get(&functions->by_symbol, symbol) &&
	     may_be_lambda(symbolizer_symbol(functions->symbolizer, symbol))))
		count = symbolizer_frames(functions->symbolizer, location, false, &frames);
	if (functions->grain == GRAIN_SYMBOL)
		first = count - 1;
	for (size_t i = first; i < count; i++)
		array_push(&functions->ids, id_of_frame(functions, symbol, &frames[i]));
}

static void catch_up(struct source_functions *functions)
{
	struct recording *recording = functions->recording;

	for (uint32_t id = functions->ends.count; id < recording->locations.count; id++) {
		if (recording_location(recording, id)->kind != LOCATION_DATA)
			add_location(functions, id);
		array_push(&functions->ends, functions->ids.count);
	}

	AUTO_FREE struct labelled **all =
		must_memdup(functions->all.items, functions->all.count * sizeof(*all));

	labels_assign(all, functions->all.count, recording,
		      symbolizer_options(functions->symbolizer)->full_names);
}

size_t source_functions_at(struct source_functions *functions, uint32_t location,
			   const uint32_t **ids)
{
	if (functions->ends.count < functions->recording->locations.count)
		catch_up(functions);

	uint32_t first = location ? functions->ends.items[location - 1] : 0;

	*ids = &functions->ids.items[first];
	return functions->ends.items[location] - first;
}

const struct source_function *source_function(const struct source_functions *functions, uint32_t id)
{
	return &functions->all.items[id]->function;
}

size_t source_functions_count(const struct source_functions *functions)
{
	return functions->all.count;
}

void source_functions_destroy(struct source_functions *functions)
{
	intern_free(&functions->keys);
	array_free(&functions->all);
	array_free(&functions->ids);
	array_free(&functions->ends);
	map_free(&functions->by_entry, NULL);
	map_free(&functions->by_symbol, NULL);
	map_free(&functions->claimed, NULL);
	arena_free(&functions->arena);
	free(functions);
}
