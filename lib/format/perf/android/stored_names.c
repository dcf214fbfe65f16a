#include "stored_names.h"

#include <inttypes.h>

#include "format/perf_record.h"

#define WORD 4
#define LARGEST_START_UP 4096
#define MOST_GENERATIONS 1024

/* The first one that ends after `address`. */
static size_t place_among(const struct symbols *symbols, uint64_t address)
{
	return COUNT_BEFORE(i, symbols->count,
			    symbols->items[i].address + symbols->items[i].size <= address);
}

static const struct symbol *find_overlap(const struct symbols *symbols, uint64_t address,
					 uint64_t size)
{
	size_t at = place_among(symbols, address);

	return at < symbols->count && symbols->items[at].address < address + size
		       ? &symbols->items[at]
		       : NULL;
}

/* The runtime lists a method again whenever it repacks its tables. */
static bool fits(const struct jit_generation *generation, const struct symbol *symbols,
		 size_t count)
{
	for (const struct symbol *symbol = symbols; count--; symbol++) {
		const struct symbol *known =
			find_overlap(&generation->symbols, symbol->address, symbol->size);

		if (known && (known->address != symbol->address || known->size != symbol->size ||
			      known->name != symbol->name))
			return false;
	}
	return true;
}

static void insert(struct symbols *symbols, const struct symbol *symbol)
{
	size_t at = place_among(symbols, symbol->address);

	if (find_overlap(symbols, symbol->address, symbol->size))
		return;
	array_push(symbols, *symbol);
	memmove(symbols->items + at + 1, symbols->items + at,
		(symbols->count - 1 - at) * sizeof(*symbol));
	symbols->items[at] = *symbol;
}

/* 0 if there is none for it; the code then has no names. */
static uint32_t add_jit_file(struct stored_names *names, const struct simpleperf_file *file,
			     uint32_t pid)
{
	size_t count, at = 0;
	const struct symbol *symbols = symbol_table_items(file->symbols, &count);

	while (at < names->generations.count &&
	       !fits(&names->generations.items[at], symbols, count))
		at++;
	if (at == MOST_GENERATIONS)
		return 0;
	if (at == names->generations.count) {
		struct module module = {.kind = MODULE_JIT, .pid = pid};

		array_push(&names->generations,
			   (struct jit_generation){
				   .module = recording_add_module(names->recording, &module)});
	}
	for (size_t i = 0; i < count; i++)
		insert(&names->generations.items[at].symbols, &symbols[i]);
	return names->generations.items[at].module;
}

static uint32_t jit_module(struct stored_names *names, const struct simpleperf_file *file,
			   uint32_t pid)
{
	if (!map_get(&names->jit_module_by_file, (uintptr_t)file))
		map_set(&names->jit_module_by_file, (uintptr_t)file,
			add_jit_file(names, file, pid) + UINT64_C(1));
	return map_get(&names->jit_module_by_file, (uintptr_t)file) - 1;
}

const struct symbol *stored_names_take_perf_map(struct stored_names *names, uint32_t pid,
						size_t *count, uint32_t *module)
{
	*count = 0;
	if (!names->sections->files.count || map_get(&names->seen_pids, pid))
		return NULL;
	map_set(&names->seen_pids, pid, true);

	AUTO_FREE char *path = must_asprintf("perf-%" PRIu32 ".map", pid);
	const struct simpleperf_file *file = simpleperf_find_file(names->sections, path);

	if (!file)
		return NULL;
	*module = jit_module(names, file, pid);
	return symbol_table_items(file->symbols, count);
}

static bool starts_a_thread(const char *name)
{
	static const char *const known[] = {"__start_thread", "__bionic_clone", "__libc_init",
					    "_start_main", "_start"};

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		if (strcmp(name, known[i]) == 0)
			return true;
	}
	return false;
}

static void note_start_up_code(struct stored_names *names, const struct simpleperf_file *file,
			       const struct raw_mapping *mapping)
{
	size_t count;

	for (const struct symbol *symbol = symbol_table_items(file->symbols, &count); count--;
	     symbol++) {
		uint64_t offset = symbol->address - file->code_address + file->code_offset -
				  mapping->file_offset;

		if (offset >= mapping->size || !starts_a_thread(symbol->name))
			continue;
		for (uint64_t at = 0; at < MIN(symbol->size, LARGEST_START_UP); at += WORD)
			map_set(&names->start_up_code, (mapping->start + offset + at) / WORD, true);
	}
}

bool stored_names_is_start_up(const struct stored_names *names, uint64_t runtime_addr)
{
	return map_get(&names->start_up_code, runtime_addr / WORD);
}

void stored_names_take_mapping(struct stored_names *names, struct record *record, bool is_jit)
{
	struct raw_mapping *mapping = &record->mapping;
	struct simpleperf_file *file = simpleperf_find_file(names->sections, mapping->path);

	if (is_jit) {
		mapping->path = "//anon";
		mapping->executable = true;
		mapping->module = file ? jit_module(names, file, record->pid) : 0;
		return;
	}
	if (!file)
		return;
	/* An interpreter's frames point at bytecode, which is mapped as data. */
	mapping->executable |= file->type == SIMPLEPERF_DEX;
	if (file->code_offset == SIMPLEPERF_NO_OFFSET && mapping->executable)
		file->code_offset = mapping->in_kernel ? 0 : mapping->file_offset;
	if (file->type == SIMPLEPERF_KERNEL_MODULE)
		map_set_pointer(&names->kernel_module_by_address, mapping->start, file);
	else if (file->type == SIMPLEPERF_ELF && mapping->executable)
		note_start_up_code(names, file, mapping);
}

/* `shift` leads from the location's address to the symbol's. */
static bool name_from(struct recording *recording, struct location *location,
		      const struct symbol *symbol, uint64_t shift)
{
	if (symbol)
		location->function = recording_add_function(
			recording, &(struct function){.module = location->module,
						      .address = symbol->address - shift,
						      .size = symbol->size,
						      .name = symbol->name});
	return symbol;
}

static bool name_in_file(struct recording *recording, struct location *location,
			 const struct simpleperf_file *file, uint64_t shift)
{
	uint64_t address = location_lookup_address(location) + shift;

	return file &&
	       name_from(recording, location, symbol_table_find(file->symbols, address), shift);
}

static uint64_t offset_to_address(const struct simpleperf_file *file)
{
	return file ? file->code_address - file->code_offset : 0;
}

static void name_location(struct stored_names *names, struct location *location)
{
	struct recording *recording = names->recording;
	const struct module *module = recording_module(recording, location->module);
	const struct simpleperf_file *file;

	if (module->kind == MODULE_FILE || module->kind == MODULE_VDSO) {
		bool is_offset = module->has_file_offsets || module->kind == MODULE_VDSO;

		file = simpleperf_find_file(names->sections, module->path);
		name_in_file(recording, location, file, is_offset ? offset_to_address(file) : 0);
	} else if (module_is_kernel(module)) {
		uint64_t base = module->kind == MODULE_KERNEL ? 0 : module->load_address;

		/* A module without a file has its names among the kernel's. */
		file = base ? map_get_pointer(&names->kernel_module_by_address, base) : NULL;
		if (!name_in_file(recording, location, file, offset_to_address(file)))
			name_in_file(recording, location,
				     simpleperf_find_file(names->sections, PERF_KERNEL_NAME), base);
	}
	array_for_each(generation, &names->generations) {
		if (generation->module == location->module)
			name_from(recording, location,
				  find_overlap(&generation->symbols,
					       location_lookup_address(location), 1),
				  0);
	}
}

void stored_names_apply(struct stored_names *names)
{
	for (uint32_t id = names->first_location; id < names->recording->locations.count; id++) {
		struct location *location = recording_location(names->recording, id);

		if (location->kind != LOCATION_DATA)
			name_location(names, location);
	}
}

void stored_names_free(struct stored_names *names)
{
	array_for_each(generation, &names->generations)
		array_free(&generation->symbols);
	array_free(&names->generations);
	map_free(&names->jit_module_by_file, NULL);
	map_free(&names->kernel_module_by_address, NULL);
	map_free(&names->seen_pids, NULL);
	map_free(&names->start_up_code, NULL);
}
