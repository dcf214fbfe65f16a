#include "symbolize/symbolizer.h"

#include <inttypes.h>
#include <string.h>

#include "demangle.h"
#include "jit/compilation.h"
#include "kernel/kernel_names.h"
#include "model/module_role.h"
#include "model/script_code.h"
#include "providers.h"

#define UNKNOWN "[unknown]"

/* Equal for locations in one row. It is a key, so it has no padding. */
struct symbol_key {
	uint64_t address;
	uint64_t name; /* its address in the recording's pool, or 0 */
	uint32_t module;
	uint32_t has_address;
};

struct frame_list {
	size_t count;
	bool has_lines;
	struct source_frame items[];
};

/* What has been looked up for a location. */
struct known {
	const struct frame_list *frames;
	uint32_t symbol, code; /* their ids plus one */
};

struct symbolizer {
	struct recording *recording;
	struct object_store *store;
	struct symbolizer_options options;
	struct naming naming;
	struct intern_table keys;
	ARRAY(const struct symbol_info *) symbols; /* by the id of their key */
	ARRAY(struct known) locations;
	struct map bare_names, paths; /* from an object's strings, by address, to the recording's */
	struct map jit_methods;	      /* from a name to the id of its first code, plus one */
	struct map wholes;	      /* by what their parts share: the first part */
	struct map modules_with_lines; /* of which lines were asked */
	struct object_frames scratch;
	struct arena arena;
};

struct symbolizer *symbolizer_create(struct recording *recording, struct object_store *store,
				     const struct symbolizer_options *options)
{
	struct symbolizer *symbolizer = NEW(struct symbolizer);

	symbolizer->recording = recording;
	symbolizer->store = store;
	symbolizer->options = *options;
	symbolizer->naming = (struct naming){.recording = recording, .store = store};
	symbolizer->keys = INTERN_TABLE(sizeof(struct symbol_key), sizeof(struct symbol_key));
	return symbolizer;
}

static struct known *known_of(struct symbolizer *symbolizer, uint32_t location)
{
	if (location >= symbolizer->locations.count)
		array_extend(&symbolizer->locations, symbolizer->recording->locations.count);
	return &symbolizer->locations.items[location];
}

const struct symbolizer_options *symbolizer_options(const struct symbolizer *symbolizer)
{
	return &symbolizer->options;
}

size_t length_without_clone_suffix(const char *name)
{
	static const char *const marks[] = {" [clone .", ".constprop.", ".isra.", ".part.",
					    ".cold",	 ".lto_priv.",	".llvm.", ".__uniq."};
	size_t length = strlen(name);

	for (size_t i = 0; i < COUNT_OF(marks) && strchr(name, '.'); i++) {
		const char *mark = strstr(name, marks[i]);

		/* As opposed to Go's main.coldStart. */
		if (mark && mark > name &&
		    (strcmp(marks[i], ".cold") != 0 || strchr(".@", mark[strlen(".cold")])))
			length = MIN(length, (size_t)(mark - name));
	}
	return length;
}

const char *symbolizer_readable(struct symbolizer *symbolizer, const char *mangled, bool parameters)
{
	AUTO_FREE char *name =
		symbolizer->options.no_demangle ? NULL : demangle(mangled, parameters);

	if (!symbolizer->options.no_demangle && demangler_is_missing_for(mangled))
		WARN(&symbolizer->recording->warnings, no_demangler);
	return recording_string(symbolizer->recording, name ? name : mangled);
}

/* Neither has an address that means anything beyond one process. */
static bool is_one_row(const struct module *module)
{
	return module->kind == MODULE_UNKNOWN || module->kind == MODULE_MEMORY;
}

static const char *name_by_address(struct symbolizer *symbolizer, const struct symbol_key *key)
{
	const struct module *module = recording_module(symbolizer->recording, key->module);

	if (is_one_row(module))
		return module->name;

	AUTO_FREE char *name = must_asprintf("%s+0x%" PRIx64 "%s", module->name, key->address,
					     key->has_address ? "" : "?");

	return recording_string(symbolizer->recording, name);
}

/* `symbol` is NULL for a card, which `address` then lies in. */
static uint32_t add_symbol(struct symbolizer *symbolizer, uint32_t module,
			   const struct symbol *symbol, uint64_t address)
{
	const char *mangled = symbol ? recording_string(symbolizer->recording, symbol->name) : NULL;
	uint64_t card = is_one_row(recording_module(symbolizer->recording, module))
				? 0
				: address - address % CARD_SIZE;
	struct symbol_key key = {symbol ? symbol->address : card, (uintptr_t)mangled, module,
				 symbol != NULL};
	uint32_t id = intern(&symbolizer->keys, &key);

	if (id < symbolizer->symbols.count)
		return id;

	struct symbol_info info = {
		.name = mangled ? symbolizer_readable(symbolizer, mangled, true)
				: name_by_address(symbolizer, &key),
		.mangled = mangled,
		.module = module,
		.has_address = symbol,
		.is_thumb = symbol && symbol->is_thumb,
		.address = key.address,
		.size = symbol ? symbol->size : CARD_SIZE,
	};

	info.bare_name = mangled ? symbolizer_readable(symbolizer, mangled, false) : info.name;
	array_push(&symbolizer->symbols, arena_copy(&symbolizer->arena, &info, sizeof(info)));
	return id;
}

uint64_t symbolizer_address(struct symbolizer *symbolizer, uint32_t location)
{
	const struct location *place = recording_location(symbolizer->recording, location);
	uint64_t looked_up = location_lookup_address(place), elf_vaddr;

	if (recording_module(symbolizer->recording, place->module)->has_file_offsets &&
	    object_store_elf_vaddr(symbolizer->store, place->module, looked_up, &elf_vaddr))
		return elf_vaddr + (place->address - looked_up);
	return place->address;
}

/* An address inside the location's instruction, in the terms of symbolizer_address(). */
static uint64_t instruction_address(struct symbolizer *symbolizer, uint32_t location)
{
	return symbolizer_address(symbolizer, location) -
	       (recording_location(symbolizer->recording, location)->kind == LOCATION_RETURN);
}

uint32_t symbolizer_whole_module(struct symbolizer *symbolizer, uint32_t id)
{
	const struct module *module = recording_module(symbolizer->recording, id);
	uint64_t key =
		module->kind == MODULE_JIT ? key_pair(module->first_run + 1, module->pid) : 0;

	if (!key && strcmp(module->name, BPF_MODULE) != 0)
		return id;
	if (!map_get(&symbolizer->wholes, key))
		map_set(&symbolizer->wholes, key, id);
	return map_get(&symbolizer->wholes, key);
}

uint32_t symbolizer_code_id(struct symbolizer *symbolizer, uint32_t location)
{
	/* A name that comes after the samples is given to the plain location. */
	if (recording_location(symbolizer->recording, location)->script)
		location = location_with_script(symbolizer->recording, location, 0);

	struct known *known = known_of(symbolizer, location);

	if (!known->code) {
		struct symbol symbol;
		bool found = providers_find_location(&symbolizer->naming, location, &symbol);
		uint32_t module = recording_location(symbolizer->recording, location)->module;

		module = found ? providers_module_of(&symbolizer->naming, module, &symbol)
			       : symbolizer_whole_module(symbolizer, module);
		known->code = 1 + add_symbol(symbolizer, module, found ? &symbol : NULL,
					     instruction_address(symbolizer, location));
	}
	return known->code - 1;
}

/* A method is compiled again as it gets hot, and in each process that runs it. */
static uint32_t method_of(struct symbolizer *symbolizer, uint32_t code)
{
	const struct symbol_info *info = symbolizer_symbol(symbolizer, code);

	if (!info->mangled ||
	    recording_module(symbolizer->recording, info->module)->kind != MODULE_JIT)
		return code;
	if (!map_get(&symbolizer->jit_methods, (uintptr_t)info->name))
		map_set(&symbolizer->jit_methods, (uintptr_t)info->name, code + 1);
	return map_get(&symbolizer->jit_methods, (uintptr_t)info->name) - 1;
}

uint32_t symbolizer_symbol_id(struct symbolizer *symbolizer, uint32_t location)
{
	struct known *known = known_of(symbolizer, location);

	if (!known->symbol)
		known->symbol = 1 + method_of(symbolizer, symbolizer_code_id(symbolizer, location));
	return known->symbol - 1;
}

const struct symbol_info *symbolizer_symbol(const struct symbolizer *symbolizer, uint32_t id)
{
	return symbolizer->symbols.items[id];
}

/* The same few names and paths come back for thousands of locations. */
static const char *pooled(struct symbolizer *symbolizer, const char *text, bool is_function)
{
	struct map *known = is_function ? &symbolizer->bare_names : &symbolizer->paths;
	const char *copy = map_get_pointer(known, (uintptr_t)text);

	if (text && !copy) {
		copy = is_function ? symbolizer_readable(symbolizer, text, false)
				   : recording_string(symbolizer->recording, text);
		map_set_pointer(known, (uintptr_t)text, copy);
	}
	return copy;
}

/* Module 0 has no source. */
static const struct frame_list *read_frames(struct symbolizer *symbolizer, uint32_t module,
					    uint64_t address, bool lines, const char *outermost)
{
	struct object_frames *found = &symbolizer->scratch;

	providers_find_frames(&symbolizer->naming, module, address, lines, found);
	if (lines)
		map_set(&symbolizer->modules_with_lines, module, true);

	size_t count = symbolizer->options.no_inline ? 1 : found->count;
	struct frame_list *list =
		arena_alloc(&symbolizer->arena, sizeof(*list) + count * sizeof(list->items[0]));

	list->count = count;
	list->has_lines = lines;
	for (size_t i = 0; i < count; i++) {
		const struct object_frame *frame = &found->items[found->count - count + i];
		bool inlined = i + 1 < count;

		list->items[i] = (struct source_frame){
			.function =
				inlined ? pooled(symbolizer,
						 frame->function ? frame->function : UNKNOWN, true)
					: outermost,
			.file = pooled(symbolizer, frame->file, false),
			.line = frame->line,
			.inlined = inlined,
			.entry = frame->entry,
		};
	}
	return list;
}

size_t symbolizer_frames(struct symbolizer *symbolizer, uint32_t location, bool lines,
			 const struct source_frame **frames)
{
	location = location_as_source(symbolizer->recording, location);

	struct known *known = known_of(symbolizer, location);

	if (!known->frames || (lines && !known->frames->has_lines)) {
		const struct location *place = recording_location(symbolizer->recording, location);
		const struct symbol_info *code =
			symbolizer_symbol(symbolizer, symbolizer_code_id(symbolizer, location));
		bool needs_source =
			place->kind != LOCATION_DATA && (lines || !symbolizer->options.no_inline);

		known->frames = read_frames(symbolizer, needs_source ? code->module : 0,
					    instruction_address(symbolizer, location), lines,
					    code->bare_name);
	}
	*frames = known->frames->items;
	return known->frames->count;
}

size_t symbolizer_frames_at(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
			    const struct source_frame **frames)
{
	struct name_request request = {.module = module, .address = address, .is_shown = true};
	struct symbol function;
	bool found = providers_find(&symbolizer->naming, &request, &function);
	uint32_t symbol = add_symbol(symbolizer, module, found ? &function : NULL, address);
	const struct frame_list *list =
		read_frames(symbolizer, module, address, true,
			    symbolizer_symbol(symbolizer, symbol)->bare_name);

	*frames = list->items;
	return list->count;
}

bool symbolizer_stored_code(const struct symbolizer *symbolizer, const struct symbol_info *symbol,
			    struct code *code)
{
	return compilation_read(recording_module(symbolizer->recording, symbol->module),
				&(struct symbol){0}, code);
}

void symbolizer_explain_module(struct symbolizer *symbolizer, uint32_t module)
{
	const struct recording *recording = symbolizer->recording;
	uint32_t whole = symbolizer_whole_module(symbolizer, module);
	struct name_tally tally = {.module = module,
				   .lines_were_asked =
					   map_get(&symbolizer->modules_with_lines, module)};

	for (uint32_t id = 1; id < recording->locations.count; id++) {
		const struct location *location = recording_location(recording, id);

		if (symbolizer_whole_module(symbolizer, location->module) != whole ||
		    location->kind == LOCATION_DATA)
			continue;
		if (symbolizer_symbol(symbolizer, symbolizer_symbol_id(symbolizer, id))->mangled)
			tally.named++;
		else
			tally.unnamed++;
	}
	providers_explain(&symbolizer->naming, &tally);
}

void symbolizer_destroy(struct symbolizer *symbolizer)
{
	if (!symbolizer)
		return;
	providers_free(&symbolizer->naming);
	intern_free(&symbolizer->keys);
	array_free(&symbolizer->symbols);
	array_free(&symbolizer->locations);
	map_free(&symbolizer->bare_names, NULL);
	map_free(&symbolizer->paths, NULL);
	map_free(&symbolizer->wholes, NULL);
	map_free(&symbolizer->jit_methods, NULL);
	map_free(&symbolizer->modules_with_lines, NULL);
	array_free(&symbolizer->scratch);
	arena_free(&symbolizer->arena);
	free(symbolizer);
}
