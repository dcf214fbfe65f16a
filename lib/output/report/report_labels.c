#include "base/text.h"
#include "report_text.h"

#define BUILD_ID_BYTES_SHOWN 4

static void count_use(struct map *uses, const char *text)
{
	map_set(uses, (uintptr_t)text, map_get(uses, (uintptr_t)text) + 1);
}

static const char *label(struct arena *arena, const struct module *module, const struct map *names,
			 const struct map *paths)
{
	const struct build_id *id = &module->identity.build_id;

	if (map_get(names, (uintptr_t)module->name) < 2)
		return module->name;
	if (module->kind == MODULE_JIT)
		return arena_printf(arena, "%s %u", module->name, module->pid);
	if (map_get(paths, (uintptr_t)module->path) < 2 || !id->size)
		return module->path;
	return arena_printf(arena, "%s@%s", module->name,
			    format_hex(id->bytes, MIN(id->size, BUILD_ID_BYTES_SHOWN)).text);
}

struct module_labels module_labels_create(const struct profile *profile)
{
	const struct recording *recording = profile->recording;
	size_t count = recording->modules.count;
	struct module_labels labels = {.by_module = must_calloc(count, sizeof(char *))};
	AUTO_FREE bool *sampled = must_calloc(count, sizeof(*sampled));
	struct map names = {0}, paths = {0};

	for (uint32_t id = 0; id < recording->locations.count; id++)
		sampled[symbolizer_whole_module(profile->symbolizer,
						recording_location(recording, id)->module)] = true;
	for (uint32_t id = 0; id < count; id++) {
		if (!sampled[id])
			continue;
		count_use(&names, recording_module(recording, id)->name);
		count_use(&paths, recording_module(recording, id)->path);
	}
	for (uint32_t id = 0; id < count; id++)
		labels.by_module[id] =
			label(&labels.arena, recording_module(recording, id), &names, &paths);
	map_free(&names, NULL);
	map_free(&paths, NULL);
	return labels;
}

void module_labels_free(struct module_labels *labels)
{
	free((void *)labels->by_module);
	arena_free(&labels->arena);
}
