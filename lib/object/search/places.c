/* Where a module's binary and its debug files may be, best first. docs/symbols.md lists them. */
#include <link.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/text.h"
#include "debuginfod.h"
#include "object/build_id.h"
#include "search.h"

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

/* ".build-id/ab/cdef", for the caller to free. */
static char *id_path(const struct build_id *id)
{
	struct short_text hex = format_hex(id->bytes, id->size);

	return must_asprintf(".build-id/%.2s/%s", hex.text, id->size ? hex.text + 2 : "");
}

static void try_image(struct search *search, const void *bytes, size_t size, enum lead lead)
{
	struct elf_file *file = NULL;

	search_refuse(search, lead, elf_file_open_image(search->module->name, bytes, size, &file));
	if (file)
		search_offer(search, lead, file);
}

static void try_own_vdso(struct search *search)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	const struct run *run = search->perf_run;
	struct utsname system;

	if (!header || !run || uname(&system))
		return;
	if (identity_is_known(&search->module->identity) ||
	    (!text_compare(run->kernel_release, system.release) &&
	     (search->module->arch == arch_id_native() || search->module->arch == ARCH_UNKNOWN)))
		try_image(search, header, header->e_shoff + header->e_shnum * sizeof(ElfW(Shdr)),
			  identity_is_known(&search->module->identity) ? LEAD_CHANCE : LEAD_MEANT);
}

static void try_perf_cache(struct search *search)
{
	const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
	AUTO_FREE char *entry = id_path(&search->module->identity.build_id);

	if (!search->perf_run || !search->module->identity.build_id.size || (!cache && !home))
		return;
	search_try(search, LEAD_CHANCE, "%s%s/%s/%s", cache ? cache : home, cache ? "" : "/.debug",
		   entry, search->module->kind == MODULE_VDSO ? "vdso" : "elf");
}

static void try_binary(struct search *search)
{
	const struct module *module = search->module;

	if (module->kind == MODULE_KERNEL && search->paths->vmlinux)
		search_try(search, LEAD_MEANT, "%s", search->paths->vmlinux);
	if (module->kind == MODULE_VDSO && module->image)
		try_image(search, module->image, module->image_size, LEAD_MEANT);
	else if (module->kind == MODULE_VDSO)
		try_own_vdso(search);
	if (module->kind == MODULE_FILE && module->path[0] == '/') {
		array_for_each(root, &search->paths->sysroots)
			search_try(search, LEAD_MEANT, "%s%s", *root, module->path);
		/* Once a sysroot has had the build, this machine's own file is not at fault. */
		search_try(search, search_has_code(search) ? LEAD_CHANCE : LEAD_OWN_PATH, "%s",
			   module->path);
	}
	if (!search_has_code(search))
		try_perf_cache(search);
}

static void try_kernel_images(struct search *search, const char *root)
{
	array_for_each(run, &search->recording->runs) {
		const char *release = run->kernel_release;

		if (!release)
			continue;
		search_try(search, LEAD_GUESS, "%s" SYSTEM_DEBUG_DIR "/boot/vmlinux-%s", root,
			   release);
		search_try(search, LEAD_GUESS, "%s" SYSTEM_DEBUG_DIR "/lib/modules/%s/vmlinux",
			   root, release);
		search_try(search, LEAD_GUESS, "%s/lib/modules/%s/build/vmlinux", root, release);
		search_try(search, LEAD_GUESS, "%s/boot/vmlinux-%s", root, release);
	}
}

/* The places that gdb knows. */
static void try_debug_link(struct search *search, const char *root)
{
	const char *path = search->module->path;
	int folder = (int)(path_base_name(path) - path);

	if (!search->has_link || path[0] != '/')
		return;

	AUTO_FREE char *name = must_strdup(search->link.name);

	/* A link may give the binary's own name, and then means only the other two places. */
	if (strcmp(name, path + folder) != 0)
		search_try(search, LEAD_MEANT, "%s%.*s%s", root, folder, path, name);
	search_try(search, LEAD_MEANT, "%s%.*s.debug/%s", root, folder, path, name);
	search_try(search, LEAD_MEANT, "%s" SYSTEM_DEBUG_DIR "%.*s%s", root, folder, path, name);
}

static void try_root(struct search *search, const char *root)
{
	const struct build_id *id = &search->module->identity.build_id;
	AUTO_FREE char *entry = id_path(id);

	if (id->size)
		search_try(search, LEAD_MEANT, "%s" SYSTEM_DEBUG_DIR "/%s.debug", root, entry);
	if (search->module->kind == MODULE_KERNEL)
		try_kernel_images(search, root);
	try_debug_link(search, root);
}

/* "app", "app.debug" and "app.unstripped" are all named like "app". */
static bool is_named_like_module(const struct search *search, const char *path)
{
	const char *name = path_base_name(path), *wanted = search->module->name;

	if (search->module->kind == MODULE_KERNEL)
		return text_starts_with(name, "vmlinux");
	if (search->has_link && !strcmp(name, search->link.name))
		return true;
	return text_starts_with(name, wanted) && strchr(".-_", name[strlen(wanted)]);
}

static void try_debug_dirs(struct search *search)
{
	const struct identity *identity = &search->module->identity;
	AUTO_FREE char *by_id = id_path(&identity->build_id);

	if (identity->build_id.size) {
		array_for_each(folder, &search->paths->debug_dirs)
			search_try(search, LEAD_MEANT, "%s/%s.debug", *folder, by_id);
	}
	if (search_has_code(search) && search_has_dwarf(search))
		return;
	catalog_read(search->catalog, &search->paths->debug_dirs);
	/* A binary comes in the first round, and its link may accept a debug file in the second. */
	for (int round = 0; round < (identity->build_id.size ? 1 : 2); round++) {
		array_for_each(entry, &search->catalog->entries) {
			if (is_named_like_module(search, entry->path))
				search_try(search, LEAD_GUESS, "%s", entry->path);
			else if (build_id_equal(&entry->build_id, &identity->build_id))
				search_try(search, LEAD_MEANT, "%s", entry->path);
			else if (!round && identity->code_hash && !entry->build_id.size &&
				 entry->arch == search->module->arch)
				search_try(search, LEAD_CHANCE, "%s", entry->path);
		}
	}
}

/* The path of the download, for the caller to free, or NULL. */
static char *download(struct search *search, enum download what, const struct build_id *id)
{
	char *path = NULL;

	if (search->paths->debuginfod && id->size)
		search_refuse(search, LEAD_GUESS, debuginfod_download(what, id, &path));
	return path;
}

static void try_download(struct search *search, enum download what)
{
	AUTO_FREE char *path = download(search, what, &search->module->identity.build_id);

	if (path)
		search_try(search, LEAD_MEANT, "%s", path);
}

PRINTF_LIKE(3)
static void try_supplement(struct object *object, const struct debug_link *link, const char *format,
			   ...)
{
	AUTO_FREE char *path = FORMAT_ARGUMENTS(format);
	AUTO(elf_file) *file = NULL;

	if (object->supplement)
		return;
	error_free(elf_file_open(path, &file));
	if (file && build_id_equal(&file->identity.build_id, &link->build_id))
		object->supplement = TAKE(file);
}

static void find_supplement(struct search *search, const struct string_list *roots)
{
	struct object *object = search->object;
	struct debug_link link;

	if (!object || !object_has_dwarf(object) ||
	    !elf_file_supplement_link(object_dwarf_file(object), &link))
		return;

	AUTO_FREE char *folder = elf_file_folder(object_dwarf_file(object));
	AUTO_FREE char *by_id = id_path(&link.build_id);

	try_supplement(object, &link, "%s%s", folder,
		       link.name[0] == '/' ? path_base_name(link.name) : link.name);
	array_for_each(root, roots) {
		if (link.name[0] == '/')
			try_supplement(object, &link, "%s%s", *root, link.name);
		try_supplement(object, &link, "%s" SYSTEM_DEBUG_DIR "/%s.debug", *root, by_id);
	}
	if (object->supplement)
		return;
	catalog_read(search->catalog, &search->paths->debug_dirs);
	array_for_each(entry, &search->catalog->entries)
		if (build_id_equal(&entry->build_id, &link.build_id))
			try_supplement(object, &link, "%s", entry->path);

	AUTO_FREE char *path =
		object->supplement ? NULL : download(search, DOWNLOAD_DEBUG_FILE, &link.build_id);

	if (path)
		try_supplement(object, &link, "%s", path);
}

void search_run(struct search *search)
{
	AUTO_ARRAY struct string_list roots = {0};

	if (search->object)
		search->has_link = elf_file_debug_link(search->object->file, &search->link);
	else
		try_binary(search);
	array_for_each(root, &search->paths->sysroots)
		array_push(&roots, *root);
	if (search->object && search->object->target_root)
		array_push(&roots, search->object->target_root);
	array_push(&roots, "");
	array_for_each(root, &roots)
		try_root(search, *root);
	try_debug_dirs(search);
	if (!search_has_dwarf(search))
		try_download(search, DOWNLOAD_DEBUG_FILE);
	if (!search_has_code(search) && search->module->kind == MODULE_FILE)
		try_download(search, DOWNLOAD_EXECUTABLE);
	find_supplement(search, &roots);
}
