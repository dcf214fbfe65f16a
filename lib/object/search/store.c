#include "search.h"

struct entry {
	struct object *object;
	bool searched;
	uint64_t kernel_slide;
	struct search_outcome outcome;
};

struct object_store {
	struct recording *recording;
	const struct search_paths *paths;
	ARRAY(struct entry) entries; /* by module */
	struct catalog catalog;
};

struct object_store *object_store_create(struct recording *recording,
					 const struct search_paths *paths)
{
	struct object_store *store = NEW(struct object_store);

	store->recording = recording;
	store->paths = paths;
	return store;
}

static struct entry *entry_of(struct object_store *store, uint32_t module)
{
	if (module >= store->entries.count)
		array_extend(&store->entries, (size_t)module + 1);
	return &store->entries.items[module];
}

void object_store_adopt(struct object_store *store, uint32_t module, struct object *object)
{
	struct entry *entry = entry_of(store, module);

	if (entry->object) {
		object_destroy(object);
		return;
	}
	*entry = (struct entry){.object = object};
}

static struct error *find_kernel_slide(const struct module *module, struct entry *entry)
{
	const char *anchor = module->loaded_at_stext ? "_stext" : "_text";
	const char *path = object_path(entry->object);
	uint64_t linked;

	if (module->arch == ARCH_ARM)
		return NULL; /* it is never moved */
	if (!module->load_address)
		return error_new("%s cannot be used, as the kernel's load address was hidden",
				 path);
	if (!symbols_find_value(entry->object, anchor, &linked))
		return error_new("%s has no symbol %s", path, anchor);
	entry->kernel_slide = module->load_address - linked;
	return NULL;
}

static void search_for(struct object_store *store, struct module *module, struct entry *entry)
{
	struct search search = {
		.recording = store->recording,
		.paths = store->paths,
		.perf_run = recording_unnamed_run(store->recording, module),
		.catalog = &store->catalog,
		.module = module,
		.object = entry->object,
	};

	search_run(&search);
	entry->object = search.object;
	if (entry->object && module->kind == MODULE_KERNEL) {
		struct error *error = find_kernel_slide(module, entry);

		if (error)
			object_destroy(TAKE(entry->object));
		search_refuse(&search, LEAD_MEANT, error);
	}
	entry->outcome = search.outcome;
	if (search.refusal_count)
		entry->outcome.refusals =
			recording_string(store->recording, buffer_text(&search.refusals));
	buffer_free(&search.refusals);
}

struct object *object_store_get(struct object_store *store, uint32_t module)
{
	struct entry *entry = entry_of(store, module);

	if (!entry->searched) {
		struct module *wanted = recording_module(store->recording, module);

		entry->searched = true;
		if (wanted->kind == MODULE_FILE || wanted->kind == MODULE_VDSO ||
		    wanted->kind == MODULE_KERNEL)
			search_for(store, wanted, entry);
	}
	return entry->object;
}

static bool address_of_offset(const struct object *object, uint64_t file_offset,
			      uint64_t *elf_vaddr)
{
	struct raw_mapping byte = {
		.start = file_offset, .size = 1, .file_offset = file_offset, .executable = true};
	uint64_t bias;

	if (!object_load_bias(object, &byte, &bias))
		return false;
	*elf_vaddr = file_offset - bias;
	return true;
}

bool object_store_elf_vaddr(struct object_store *store, uint32_t module, uint64_t address,
			    uint64_t *elf_vaddr)
{
	const struct object *object = object_store_get(store, module);

	if (!object)
		return false;
	if (recording_module(store->recording, module)->has_file_offsets)
		return address_of_offset(object, address, elf_vaddr);
	*elf_vaddr = address - entry_of(store, module)->kernel_slide;
	return true;
}

const struct search_paths *object_store_paths(const struct object_store *store)
{
	return store->paths;
}

struct search_outcome object_store_outcome(struct object_store *store, uint32_t module)
{
	object_store_get(store, module);
	return entry_of(store, module)->outcome;
}

void object_store_forget(struct object_store *store, const bool *keep)
{
	for (size_t id = 0; id < store->entries.count; id++) {
		struct entry *entry = &store->entries.items[id];

		entry->outcome.refusals = NULL;
		if (keep[id])
			continue;
		object_destroy(entry->object);
		*entry = (struct entry){0};
	}
}

void object_store_destroy(struct object_store *store)
{
	if (!store)
		return;
	array_for_each(entry, &store->entries)
		object_destroy(entry->object);
	array_free(&store->entries);
	catalog_free(&store->catalog);
	free(store);
}
