#include "module_table.h"

#include <string.h>

#include "base/file.h"

static const char *module_name(const struct module *module)
{
	static const char *const fixed[MODULE_KIND_COUNT] = {
		[MODULE_UNKNOWN] = "[unknown]", [MODULE_KERNEL] = "[kernel]",
		[MODULE_VDSO] = "[vdso]",	[MODULE_VECTORS] = "[vectors]",
		[MODULE_SIGPAGE] = "[sigpage]", [MODULE_JIT] = "[jit]",
	};

	if (fixed[module->kind])
		return fixed[module->kind];
	return module->path ? path_base_name(module->path) : fixed[MODULE_UNKNOWN];
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
	return hash_bytes(text, strlen(text), seed);
}

/* Equal for modules whose addresses mean the same, in whichever run. */
static uint64_t content_key(const struct recording *recording, const struct module *module)
{
	const struct identity *identity = &module->identity;
	uint64_t key = key_pair(module->kind, module->has_file_offsets);
	uint64_t of_run = key ^ hash_u64(key_pair(recording->current_run + 1, module->arch));

	if (module->kind == MODULE_JIT)
		return hash_u64(module->serial ^ hash_u64(of_run));
	if (identity->build_id.size)
		return hash_bytes(identity->build_id.bytes, identity->build_id.size, key);
	if (identity->code_hash)
		return hash_u64(identity->code_hash ^ hash_u64(key));
	return hash_text(module->path,
			 module_is_kernel(module) || module->kind == MODULE_VDSO ? of_run : key);
}

static void pool_strings(struct recording *recording, struct module *module)
{
	module->path = string_pool_add(&recording->strings, module->path);
	module->name = string_pool_add(&recording->strings, module->name);
	module->unread_because = string_pool_add(&recording->strings, module->unread_because);
}

static uint32_t append_module(struct recording *recording, const struct module *module)
{
	struct module *copy = must_malloc(sizeof(*copy) + module->image_size);

	*copy = *module;
	copy->first_run = recording->current_run;
	copy->unnamed_run = 0;
	if (module->image)
		copy->image = memcpy(copy + 1, module->image, module->image_size);
	pool_strings(recording, copy);
	if (!recording->free_module_ids.count) {
		array_push(&recording->modules, copy);
		return recording->modules.count - 1;
	}

	uint32_t id = recording->free_module_ids.items[--recording->free_module_ids.count];

	recording->modules.items[id] = copy;
	return id;
}

static uint32_t find_or_append(struct recording *recording, const struct module *module)
{
	struct map *by_key = &recording->modules_by_key;
	uint64_t content = content_key(recording, module), exact = hash_text(module->name, content);
	uint32_t id = map_get(by_key, exact), first = map_get(by_key, content);

	if (id)
		return id;
	/* Within one run, two copies of a file keep their own names. */
	if (first && recording_module(recording, first)->first_run != recording->current_run)
		return first;
	id = append_module(recording, module);
	map_set(by_key, exact, id);
	map_set(by_key, content, first ? first : id);
	return id;
}

uint32_t recording_add_module(struct recording *recording, const struct module *module)
{
	struct module named = *module;
	uint32_t run = recording->current_run;

	named.name = module_name(module);
	named.path = module->path ? module->path : named.name;
	if (module->kind == MODULE_UNKNOWN)
		return recording->modules.count ? 0 : append_module(recording, &named);
	if (module->kind == MODULE_JIT && !module->serial)
		named.serial = ++recording->jit_serials;

	uint32_t id = find_or_append(recording, &named);

	recording->has_scripts |= module->kind == MODULE_SCRIPT;
	if (run < recording->runs.count && recording->runs.items[run].source == RUN_PERF)
		recording_module(recording, id)->unnamed_run = run + 1;
	return id;
}

const struct run *recording_unnamed_run(const struct recording *recording,
					const struct module *module)
{
	return module->unnamed_run ? &recording->runs.items[module->unnamed_run - 1] : NULL;
}

/* A free id stands for the unknown module, so that a loop over all of them needs no care. */
static bool is_free(const struct recording *recording, uint32_t id)
{
	return id && recording_module(recording, id) == recording_module(recording, 0);
}

void module_table_forget(struct recording *recording, const bool *keep)
{
	struct map all = recording->modules_by_key;

	for (uint32_t id = 0; id < recording->modules.count; id++) {
		if (is_free(recording, id))
			continue;
		if (!id || keep[id]) {
			pool_strings(recording, recording_module(recording, id));
			continue;
		}
		free(recording_module(recording, id));
		recording->modules.items[id] = recording_module(recording, 0);
		array_push(&recording->free_module_ids, id);
	}
	recording->modules_by_key = (struct map){0};
	for (size_t i = 0; i < all.capacity; i++)
		if (keep[all.slots[i].value])
			map_set(&recording->modules_by_key, all.slots[i].key, all.slots[i].value);
	map_free(&all, NULL);
}

void module_table_free(struct recording *recording)
{
	for (uint32_t id = recording->modules.count; id--;)
		if (!is_free(recording, id))
			free(recording_module(recording, id));
	array_free(&recording->modules);
	array_free(&recording->free_module_ids);
	map_free(&recording->modules_by_key, NULL);
}
