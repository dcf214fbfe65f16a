#include "mapped_modules.h"

#include "base/file.h"
#include "base/text.h"

#define KERNEL_PREFIX "[kernel.kallsyms]"

static bool is_anonymous(const char *path)
{
	static const char *const prefixes[] = {"//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
					       "[anon",	 "[heap",     "[stack"};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (text_starts_with(path, prefixes[i]))
			return true;
	return !*path;
}

enum module_kind mapping_kind(const struct raw_mapping *mapping)
{
	const char *path = mapping->path;

	if (mapping->in_kernel)
		return text_starts_with(path, KERNEL_PREFIX) ? MODULE_KERNEL : MODULE_KERNEL_MODULE;
	if (is_anonymous(path))
		return mapping->executable ? MODULE_JIT : MODULE_MEMORY;
	if (text_starts_with(path, "[vdso"))
		return MODULE_VDSO;
	if (strcmp(path, "[vectors]") == 0)
		return MODULE_VECTORS;
	if (strcmp(path, "[sigpage]") == 0)
		return MODULE_SIGPAGE;
	return path[0] == '/' ? MODULE_FILE : MODULE_MEMORY;
}

static uint64_t file_key(const struct raw_mapping *mapping)
{
	uint64_t facts[] = {key_pair(mapping->device_major, mapping->device_minor), mapping->inode,
			    mapping->inode_generation, mapping->executable};
	uint64_t key = hash_bytes(mapping->path, strlen(mapping->path), 0);

	key = hash_bytes(mapping->build_id.bytes, mapping->build_id.size, key);
	return hash_bytes(facts, sizeof(facts), key);
}

uint32_t mapped_file(struct mapped_modules *modules, const struct record *record)
{
	const struct raw_mapping *raw = &record->mapping;
	uint64_t key = file_key(raw);
	uint32_t id = map_get(&modules->by_file, key);
	struct host *host = modules->host;

	if (!id || (host->is_another_file && host->is_another_file(host, record, id))) {
		size_t suffix =
			text_ends_with(raw->path, DELETED_SUFFIX) ? strlen(DELETED_SUFFIX) : 0;
		AUTO_FREE char *path = must_strndup(raw->path, strlen(raw->path) - suffix);
		struct module module = {.kind = MODULE_FILE,
					.path = path,
					.identity.build_id = raw->build_id,
					.load_address = raw->start - raw->file_offset};

		id = host->add_file(host, record, &module);
		map_set(&modules->by_file, key, id);
	}
	return id == HOST_NOT_A_FILE ? 0 : id;
}

/* Where no segment accounts for the mapping, its addresses can only be offsets in the file. */
static void place_file(struct mapped_modules *modules, const struct raw_mapping *raw,
		       struct mapping *mapping)
{
	struct module module = *recording_module(modules->recording, mapping->module);
	struct object *object =
		module.has_file_offsets ? NULL : object_store_get(modules->store, mapping->module);

	if (object && object_load_bias(object, raw, &mapping->bias))
		return;
	module.has_file_offsets = true;
	mapping->module = recording_add_module(modules->recording, &module);
	mapping->bias = raw->start - raw->file_offset;
}

static uint32_t add_lent_code(struct mapped_modules *modules, const struct record *record,
			      enum module_kind kind, enum arch_id arch)
{
	struct module module = {.kind = kind,
				.arch = kind == MODULE_VDSO ? arch : ARCH_ARM,
				.path = record->mapping.path,
				.identity.build_id = record->mapping.build_id};
	uint32_t *known = &modules->with_image[kind][module.arch];
	AUTO_BUFFER struct buffer image = {0};

	if (*known)
		return *known;
	if (modules->host->read_image)
		modules->host->read_image(record->pid, &record->mapping, &module, &image);

	uint32_t id = recording_add_module(modules->recording, &module);

	/* The vectors cannot be read on every kernel, and trying again would not help. */
	if (module.image || kind == MODULE_VECTORS)
		*known = id;
	return id;
}

/* "[ext4]" from that, or from "/lib/modules/6.1/ext4.ko.xz". */
static char *kernel_module_name(const char *path)
{
	const char *name = path_base_name(path), *suffix = strstr(name, ".ko");

	if (name[0] == '[')
		return must_strdup(name);

	char *bracketed = must_asprintf("[%.*s]", suffix ? (int)(suffix - name) : -1, name);

	for (char *dash = bracketed; (dash = strchr(dash, '-'));)
		*dash = '_';
	return bracketed;
}

static void place_kernel(struct mapped_modules *modules, const struct raw_mapping *raw,
			 enum module_kind kind, struct mapping *mapping)
{
	bool is_image = kind == MODULE_KERNEL;
	AUTO_FREE char *name = is_image ? NULL : kernel_module_name(raw->path);
	struct module module = {.kind = kind,
				.arch = modules->arch,
				.path = name,
				.loaded_at_stext = text_ends_with(raw->path, "_stext"),
				.identity.build_id = raw->build_id,
				.load_address = is_image ? raw->file_offset : raw->start};

	mapping->module = recording_add_module(modules->recording, &module);
	mapping->bias =
		is_image ? -module_shift(recording_module(modules->recording, mapping->module),
					 module.load_address)
			 : raw->start;
}

static uint32_t add_memory(struct mapped_modules *modules, const char *path)
{
	return recording_add_module(
		modules->recording,
		&(struct module){.kind = MODULE_MEMORY, .path = path[0] == '[' ? path : "[anon]"});
}

struct mapping mapped_module(struct mapped_modules *modules, const struct record *record,
			     enum arch_id arch)
{
	const struct raw_mapping *raw = &record->mapping;
	enum module_kind kind = mapping_kind(raw);
	struct mapping mapping = {.start = raw->start,
				  .end = raw->start + MIN(raw->size, UINT64_MAX - raw->start),
				  .executable = raw->executable};

	/* The input has its own module for this generated code. */
	if ((kind == MODULE_JIT || kind == MODULE_KERNEL_MODULE) && raw->module) {
		mapping.module = raw->module;
		mapping.bias = kind == MODULE_JIT ? 0 : raw->start;
		return mapping;
	}
	if (kind == MODULE_FILE)
		mapping.module = raw->module ? raw->module : mapped_file(modules, record);

	if (mapping.module) {
		place_file(modules, raw, &mapping);
	} else if (raw->in_kernel) {
		place_kernel(modules, raw, kind, &mapping);
	} else if (kind == MODULE_VDSO || kind == MODULE_SIGPAGE || kind == MODULE_VECTORS) {
		mapping.module = add_lent_code(modules, record, kind, arch);
		mapping.bias = kind == MODULE_VECTORS ? 0 : raw->start;
	} else if (kind == MODULE_MEMORY || !raw->executable) {
		mapping.module = add_memory(modules, raw->path);
	}
	return mapping;
}

void mapped_modules_mark(const struct mapped_modules *modules, bool *keep)
{
	for (size_t kind = 0; kind < MODULE_KIND_COUNT; kind++)
		for (size_t arch = 0; arch < ARCH_COUNT; arch++)
			keep[modules->with_image[kind][arch]] = true;
}

void mapped_modules_forget(struct mapped_modules *modules, const bool *keep)
{
	struct map all = modules->by_file;

	modules->by_file = (struct map){0};
	for (size_t i = 0; i < all.capacity; i++)
		if (all.slots[i].value != HOST_NOT_A_FILE && keep[all.slots[i].value])
			map_set(&modules->by_file, all.slots[i].key, all.slots[i].value);
	map_free(&all, NULL);
}

void mapped_modules_free(struct mapped_modules *modules)
{
	map_free(&modules->by_file, NULL);
}
