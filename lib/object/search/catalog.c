#include "catalog.h"

#include <fts.h>
#include <unistd.h>

#include "base/file.h"
#include "lib/object/elf/elf_file.h"

static void add_file(struct catalog *catalog, const char *path)
{
	AUTO(elf_file) *file = NULL;
	AUTO_CLOSE int fd = -1;
	char magic[SELFMAG];

	error_free(file_open_regular(path, 0, &fd, NULL));
	if (fd < 0 || read(fd, magic, SELFMAG) != SELFMAG || memcmp(magic, ELFMAG, SELFMAG) != 0)
		return;
	error_free(elf_file_open_fd(path, fd, &file));
	/* A build tree is full of object files, but what dwz writes has their type too. */
	if (file && file->header.e_type == ET_REL && !file->identity.build_id.size)
		return;

	struct catalog_entry entry = {.path = arena_string(&catalog->paths, path, strlen(path))};

	if (file) {
		entry.arch = file->arch;
		entry.build_id = file->identity.build_id;
	}
	array_push(&catalog->entries, entry);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links to files are followed. Links to folders are not: a root file system's lead back to ours. */
static void add_folder(struct catalog *catalog, const char *folder)
{
	char *roots[] = {(char *)folder, NULL};
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);

	if (!walk)
		return;
	for (const FTSENT *entry; (entry = fts_read(walk));)
		if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
			add_file(catalog, entry->fts_path);
	fts_close(walk);
}

void catalog_read(struct catalog *catalog, const struct string_list *folders)
{
	if (catalog->is_read)
		return;
	catalog->is_read = true;
	array_for_each(folder, folders)
		add_folder(catalog, *folder);
}

void catalog_free(struct catalog *catalog)
{
	array_free(&catalog->entries);
	arena_free(&catalog->paths);
}
