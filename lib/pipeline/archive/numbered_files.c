#include "numbered_files.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"

/* A folder stands for the files in it that end so. */
#define SUFFIX ".data"

/* 0 unless `name` is "STEM.NUMBER.data". */
static uint32_t number_in(const char *name, const char *stem)
{
	size_t length = strlen(stem);
	char *end;

	if (!text_starts_with(name, stem) || name[length] != '.' ||
	    !isdigit((unsigned char)name[length + 1]))
		return 0;

	unsigned long long number = strtoull(name + length + 1, &end, 10);

	return strcmp(end, SUFFIX) == 0 && number <= INT32_MAX ? number : 0;
}

static uint32_t highest_number(const char *stem)
{
	const char *base = path_base_name(stem);
	AUTO_FREE char *folder = base == stem ? must_strdup(".") : must_strndup(stem, base - stem);
	AUTO_ARRAY struct string_list names = {0};
	struct arena arena = {0};
	uint32_t highest = 0;

	read_entries(folder, &arena, &names);
	array_for_each(name, &names)
		highest = MAX(highest, number_in(*name, base));
	arena_free(&arena);
	return highest;
}

struct error *numbered_files_start(const char *path, struct numbered_files *files)
{
	size_t length = strlen(path) - (text_ends_with(path, SUFFIX) ? strlen(SUFFIX) : 0);
	struct stat status;

	if (strcmp(path, "-") == 0 || !*path_base_name(path) ||
	    (!stat(path, &status) && !S_ISREG(status.st_mode)))
		return error_new("numbered files cannot be named after '%s'; give -o the path of a "
				 "file, such as FOLDER/armprof.data",
				 path);
	files->stem = must_strndup(path, length);
	files->last_number = highest_number(files->stem);
	return NULL;
}

struct error *numbered_files_open_next(struct numbered_files *files, struct recording_file **file)
{
	for (;;) {
		AUTO_FREE char *path =
			must_asprintf("%s.%" PRIu32 SUFFIX, files->stem, ++files->last_number);
		struct stat status;

		if (lstat(path, &status))
			return recording_file_open(path, true, file);
	}
}

void numbered_files_free(struct numbered_files *files)
{
	free(files->stem);
}
