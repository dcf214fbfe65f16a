#include "profile/lineage.h"

#include <string.h>

struct lineage {
	const char *name, *path; /* of its latest module */
	enum module_kind kind;
	struct identity identity;
	bool is_one_build;
	uint32_t last_run;
	struct map functions; /* the set of their names */
};

struct lineages {
	struct string_pool *strings;
	ARRAY(struct lineage) all;
	uint32_t run;
};

#define NO_LINEAGE UINT32_MAX

const char *lineage_function_name(struct string_pool *strings, const char *name)
{
	return string_pool_add_span(strings, name, length_without_clone_suffix(name));
}

struct lineages *lineages_create(struct string_pool *strings)
{
	struct lineages *lineages = NEW(struct lineages);

	lineages->strings = strings;
	return lineages;
}

/* Each module as a lineage of its own. */
static struct lineage *describe_modules(struct lineages *lineages, const struct profile *profile)
{
	const struct recording *recording = profile->recording;
	struct lineage *described = must_calloc(recording->modules.count, sizeof(*described));
	struct map seen = {0};

	for (uint32_t id = 0; id < recording->locations.count; id++) {
		uint32_t module = recording_location(recording, id)->module;

		if (recording_module(recording, module)->kind != MODULE_FILE)
			continue;
		const struct symbol_info *symbol = profile_symbol(profile, id);

		if (symbol->mangled && !map_get(&seen, (uintptr_t)symbol))
			map_set(&described[module].functions,
				(uintptr_t)lineage_function_name(lineages->strings, symbol->name),
				true);
		map_set(&seen, (uintptr_t)symbol, true);
	}
	map_free(&seen, NULL);
	for (uint32_t id = 0; id < recording->modules.count; id++) {
		const struct module *module = recording_module(recording, id);

		described[id].name = string_pool_add(lineages->strings, module->name);
		described[id].path = string_pool_add(lineages->strings, module->path);
		described[id].kind = module->kind;
		described[id].identity = module->identity;
		described[id].is_one_build = module->kind == MODULE_FILE;
		described[id].last_run = lineages->run;
	}
	return described;
}

/* A measure of kinship: 0 for none, and the more the closer. */
typedef size_t kinship(const struct lineage *known, const struct lineage *module);

static size_t same_build(const struct lineage *known, const struct lineage *module)
{
	return identity_matches(&known->identity, &module->identity)
		       ? 1 + (known->name == module->name)
		       : 0;
}

static size_t same_path(const struct lineage *known, const struct lineage *module)
{
	return known->path == module->path;
}

static size_t same_name(const struct lineage *known, const struct lineage *module)
{
	return known->name == module->name;
}

/* At least half the names of the one that has fewer. Two files without any are alike. */
static size_t same_functions(const struct lineage *known, const struct lineage *module)
{
	const struct map *names = &module->functions;
	size_t shared = 0;

	if (module->kind != MODULE_FILE)
		return 0;
	if (!names->count && !known->functions.count)
		return 1;
	for (size_t i = 0; i < names->capacity; i++)
		shared += names->slots[i].value && map_get(&known->functions, names->slots[i].key);
	return 2 * shared >= MIN(names->count, known->functions.count) ? shared : 0;
}

/* Two files of one run stay apart, while all of a run's JIT code is one. */
static uint32_t find_closest(const struct lineages *lineages, const struct lineage *module,
			     kinship *measure)
{
	uint32_t closest = NO_LINEAGE;
	size_t best = 0;

	for (uint32_t id = 0; id < lineages->all.count; id++) {
		const struct lineage *known = &lineages->all.items[id];

		if (known->kind != module->kind ||
		    (known->kind == MODULE_FILE && known->last_run == lineages->run))
			continue;
		size_t closeness = measure(known, module);

		if (closeness > best) {
			best = closeness;
			closest = id;
		}
	}
	return closest;
}

/* Takes over the module's names. */
static void continue_lineage(struct lineage *known, struct lineage *module)
{
	struct map functions = known->functions;

	for (size_t i = 0; i < module->functions.capacity; i++)
		if (module->functions.slots[i].value)
			map_set(&functions, module->functions.slots[i].key, true);
	map_free(&module->functions, NULL);
	module->functions = functions;
	module->is_one_build = known->is_one_build && same_build(known, module);
	*known = *module;
}

uint32_t *lineages_add(struct lineages *lineages, const struct profile *profile)
{
	static kinship *const measures[] = {same_build, same_path, same_name, same_functions};
	size_t count = profile->recording->modules.count;
	uint32_t *ids = must_calloc(count, sizeof(*ids));

	lineages->run++;
	AUTO_FREE struct lineage *modules = describe_modules(lineages, profile);

	for (size_t i = 0; i < count; i++)
		ids[i] = NO_LINEAGE;
	for (size_t pass = 0; pass < COUNT_OF(measures); pass++) {
		for (size_t i = 0; i < count; i++) {
			if (ids[i] != NO_LINEAGE)
				continue;
			ids[i] = find_closest(lineages, &modules[i], measures[pass]);
			if (ids[i] != NO_LINEAGE)
				continue_lineage(&lineages->all.items[ids[i]], &modules[i]);
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (ids[i] == NO_LINEAGE)
			ids[i] = find_closest(lineages, &modules[i], same_name);
		if (ids[i] == NO_LINEAGE) {
			ids[i] = lineages->all.count;
			array_push(&lineages->all, modules[i]);
		}
	}
	return ids;
}

size_t lineages_count(const struct lineages *lineages)
{
	return lineages->all.count;
}

bool lineage_is_one_build(const struct lineages *lineages, uint32_t lineage)
{
	return lineages->all.items[lineage].is_one_build;
}

void lineages_destroy(struct lineages *lineages)
{
	array_for_each(lineage, &lineages->all)
		map_free(&lineage->functions, NULL);
	array_free(&lineages->all);
	free(lineages);
}
