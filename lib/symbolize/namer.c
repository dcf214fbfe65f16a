#include "symbolize/namer.h"

#include "base/clock.h"
#include "lib/symbolize/jit/jit_watch.h"
#include "lib/symbolize/kernel/running_kernel.h"
#include "naming.h"

struct jit_process {
	uint32_t module;
	struct jit_watch watch;
	struct jit_queries queries;
	bool has_new_queries;
	/* The map's length at the last two runs. Samples come late, so the earlier one counts. */
	uint32_t earlier_count, last_count;
};

struct namer {
	struct recording *recording;
	struct object_store *store;
	uint32_t next_location;
	int64_t started; /* in seconds since 1970 */
	struct kernel kernel;
	uint32_t kernel_module; /* 0 until there is a kernel address */
	ARRAY(struct jit_process) jits;
	struct map jit_by_module; /* to an index in `jits`, plus one */
	struct map unnamed_modules;
};

struct namer *namer_create(struct recording *recording, struct object_store *store)
{
	struct namer *namer = NEW(struct namer);

	namer->recording = recording;
	namer->store = store;
	namer->next_location = 1;
	namer->started = (int64_t)(clock_ns(CLOCK_REALTIME) / NS_PER_S);
	return namer;
}

uint32_t namer_kernel_module(struct namer *namer, uint64_t runtime_addr, uint64_t *address)
{
	struct loaded_module *loaded = kernel_module_at(&namer->kernel, runtime_addr);
	uint32_t *id = loaded ? &loaded->id : &namer->kernel_module;

	if (!*id) {
		struct module module =
			loaded ? kernel_describe_module(loaded) : kernel_describe(&namer->kernel);

		*id = recording_add_module(namer->recording, &module);
	}
	*address = runtime_addr - (loaded ? loaded->start : 0);
	return *id;
}

bool namer_may_be_kernel_code(struct namer *namer, uint32_t module, uint64_t address)
{
	const struct module *described = recording_module(namer->recording, module);
	struct symbol symbol;

	return !described->load_address ||
	       kernel_find_function(&namer->kernel, described, address, &symbol);
}

static struct jit_process *jit_of(struct namer *namer, uint32_t module)
{
	uint64_t known = map_get(&namer->jit_by_module, module);

	if (known)
		return &namer->jits.items[known - 1];
	array_push(&namer->jits, (struct jit_process){.module = module});
	map_set(&namer->jit_by_module, module, namer->jits.count);

	struct jit_process *jit = array_last(&namer->jits);

	jit_watch_start(&jit->watch, recording_module(namer->recording, module)->pid,
			namer->started);
	jit_watch_poll(&jit->watch, false);
	/* What a process replaced before we attached to it is in none of our samples. */
	if (jit->watch.born < namer->started - 1)
		jit->earlier_count = jit->last_count = (uint32_t)jit->watch.map.entries.count;
	return jit;
}

void namer_watch_jit(struct namer *namer, uint32_t module)
{
	jit_of(namer, module);
}

static void give_name(struct namer *namer, uint32_t id, const struct symbol *symbol,
		      struct naming_sink sink)
{
	struct location *location = recording_location(namer->recording, id);
	struct function function = {
		.module = location->module,
		.is_thumb = symbol->is_thumb,
		.address = symbol->address,
		.size = symbol->size,
		.name = symbol->name,
	};
	uint32_t function_id = recording_add_function(namer->recording, &function);

	if (location->function == function_id)
		return;
	location->function = function_id;
	if (sink.named)
		sink.named(sink.context, id);
}

static void ask_jit(struct namer *namer, uint32_t id, const struct location *location)
{
	struct jit_process *jit = jit_of(namer, location->module);

	array_push(&jit->queries, (struct jit_query){.address = location_lookup_address(location),
						     .location = id,
						     .since = jit->earlier_count});
	jit->has_new_queries = true;
}

static void name_location(struct namer *namer, uint32_t id, struct naming_sink sink)
{
	const struct location *location = recording_location(namer->recording, id);
	const struct module *module = recording_module(namer->recording, location->module);
	bool is_code = location->kind != LOCATION_DATA;
	struct symbol symbol;

	if (location->function || module->has_file_offsets)
		return;
	if (module->kind == MODULE_JIT) {
		if (is_code)
			ask_jit(namer, id, location);
	} else if (module_is_kernel(module)) {
		if (is_code && kernel_find_function(&namer->kernel, module,
						    location_lookup_address(location), &symbol))
			give_name(namer, id, &symbol, sink);
	} else if (naming_find(namer->store, module, location, &symbol)) {
		give_name(namer, id, &symbol, sink);
	} else if (is_code && module->kind == MODULE_FILE) {
		map_set(&namer->unnamed_modules, location->module, true);
	}
}

static void name_jit_code(struct namer *namer, struct jit_process *jit, bool last,
			  struct naming_sink sink)
{
	bool has_grown = jit_watch_poll(&jit->watch, last);

	if (jit->queries.count && (has_grown || jit->has_new_queries)) {
		jit_map_answer(&jit->watch.map, &jit->queries);
		array_for_each(query, &jit->queries)
			if (query->answer.name)
				give_name(namer, query->location, &query->answer, sink);
	}
	jit->has_new_queries = false;
	jit->earlier_count = jit->last_count;
	jit->last_count = (uint32_t)jit->watch.map.entries.count;
	if (last)
		jit_watch_explain(&jit->watch, &jit->queries, &namer->recording->warnings);
}

static void explain_file(struct namer *namer, uint32_t id)
{
	struct object *object = object_store_get(namer->store, id);
	const char *path = recording_module(namer->recording, id)->path;
	struct warnings *warnings = &namer->recording->warnings;

	if (object && object_has_changed(object))
		warnings_add(warnings, WARNING_BINARY_CHANGED,
			     "%s was overwritten while it was recorded, before all its names were "
			     "read; report with --debug-dir and a copy of the build that ran",
			     path);
}

static void explain(struct namer *namer)
{
	AUTO_FREE char *hidden =
		namer->kernel_module ? kernel_explain_hidden(&namer->kernel) : NULL;

	if (hidden)
		warnings_add(&namer->recording->warnings, WARNING_MISSING_SYMBOLS,
			     KERNEL_UNNAMED ": %s", hidden);
	for (uint32_t id = 0; id < namer->recording->modules.count; id++)
		if (map_get(&namer->unnamed_modules, id))
			explain_file(namer, id);
}

void namer_run(struct namer *namer, bool last, struct naming_sink sink)
{
	for (; namer->next_location < namer->recording->locations.count; namer->next_location++)
		name_location(namer, namer->next_location, sink);
	array_for_each(jit, &namer->jits)
		name_jit_code(namer, jit, last, sink);
	namer->kernel.modules_are_current = false;
	if (last)
		explain(namer);
}

void namer_destroy(struct namer *namer)
{
	if (!namer)
		return;
	array_for_each(jit, &namer->jits) {
		jit_watch_free(&jit->watch);
		array_free(&jit->queries);
	}
	array_free(&namer->jits);
	map_free(&namer->jit_by_module, NULL);
	map_free(&namer->unnamed_modules, NULL);
	kernel_free(&namer->kernel);
	free(namer);
}
