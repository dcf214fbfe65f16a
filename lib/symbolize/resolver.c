#include "resolver.h"

#include "lib/symbolize/jit/jit_watch.h"
#include "naming.h"

/* A map that was left by a process that perf recorded. */
struct past_jit {
	struct jit_watch watch;
	struct jit_queries stretches; /* each answer holds up to the next one's address */
	struct jit_queries asked;
};

static int compare_addresses(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* The answer can change only where an entry starts or ends. */
static void cut_into_stretches(const struct jit_map *map, struct jit_queries *stretches)
{
	AUTO_ARRAY ARRAY(uint64_t) cuts = {0};

	for (size_t i = 0; i <= map->entries.count; i++) {
		const struct symbol *entry =
			i < map->entries.count ? &map->entries.items[i] : &map->unfinished;

		array_push(&cuts, entry->address);
		array_push(&cuts, entry->address + entry->size);
	}
	array_sort(&cuts, compare_addresses);
	array_for_each(cut, &cuts)
		if (!stretches->count || array_last(stretches)->address != *cut)
			array_push(stretches, (struct jit_query){.address = *cut});
}

static struct past_jit *past_jit_of(struct resolver *resolver, uint32_t module)
{
	struct past_jit *jit = map_get_pointer(&resolver->past_jits, module);

	if (jit)
		return jit;
	jit = NEW(struct past_jit);
	map_set_pointer(&resolver->past_jits, module, jit);
	jit_watch_start_past(&jit->watch, recording_module(resolver->recording, module)->pid);
	jit_watch_poll(&jit->watch, true);
	cut_into_stretches(&jit->watch.map, &jit->stretches);
	jit_map_answer(&jit->watch.map, &jit->stretches);
	return jit;
}

static bool find_in_past_jit(struct resolver *resolver, const struct location *location,
			     struct symbol *found)
{
	struct past_jit *jit = past_jit_of(resolver, location->module);
	uint64_t address = location_lookup_address(location);
	size_t after = jit_queries_first_from(&jit->stretches, address + 1);
	struct jit_query query = after ? jit->stretches.items[after - 1] : (struct jit_query){0};

	array_push(&jit->asked, query);
	if (query.answer.name)
		*found = query.answer;
	return query.answer.name;
}

void resolver_explain_jit_map(struct resolver *resolver, uint32_t module)
{
	const struct past_jit *jit = map_get_pointer(&resolver->past_jits, module);

	if (jit)
		jit_watch_explain(&jit->watch, &jit->asked, &resolver->recording->warnings);
}

static bool find_in_running_kernel(struct resolver *resolver, const struct location *location,
				   const struct run *run, struct symbol *found)
{
	const struct module *module = recording_module(resolver->recording, location->module);

	if (!map_get(&resolver->kernel_is_running, location->module))
		map_set(&resolver->kernel_is_running, location->module,
			1 + kernel_is_running(&resolver->kernel, module, run->kernel_release));
	return map_get(&resolver->kernel_is_running, location->module) == 2 &&
	       kernel_find_function(&resolver->kernel, module, location_lookup_address(location),
				    found);
}

/* An armprof recording holds all that /proc and /tmp knew, and must read the same anywhere. */
static bool find_on_this_machine(struct resolver *resolver, const struct location *location,
				 struct symbol *found)
{
	const struct module *module = recording_module(resolver->recording, location->module);
	const struct run *run = object_store_perf_run(resolver->store);

	if (naming_find(resolver->store, module, location, found))
		return true;
	if (!run || location->kind == LOCATION_DATA)
		return false;
	if (module->kind == MODULE_JIT)
		return find_in_past_jit(resolver, location, found);
	return module_is_kernel(module) && find_in_running_kernel(resolver, location, run, found);
}

bool resolver_find(struct resolver *resolver, uint32_t location, struct symbol *found)
{
	const struct location *place = recording_location(resolver->recording, location);
	const struct function *recorded = recording_function(resolver->recording, place->function);

	if (!recorded->name && find_on_this_machine(resolver, place, found) &&
	    (found->name || !place->function))
		return true;
	*found = (struct symbol){.address = recorded->address,
				 .size = recorded->size,
				 .name = recorded->name,
				 .is_thumb = recorded->is_thumb};
	return place->function;
}

static void destroy_past_jit(void *pointer)
{
	struct past_jit *jit = pointer;

	jit_watch_free(&jit->watch);
	array_free(&jit->stretches);
	array_free(&jit->asked);
	free(jit);
}

void resolver_free(struct resolver *resolver)
{
	kernel_free(&resolver->kernel);
	map_free(&resolver->kernel_is_running, NULL);
	map_free(&resolver->past_jits, destroy_past_jit);
}
