#include "source_files.h"

#include <string.h>

#include "base/file.h"

#define LIMIT_SOURCE_FILE (64U << 20)

static void split_lines(struct source_file *file)
{
	buffer_put_u8(&file->text, '\0');

	char *at = (char *)file->text.bytes, *end = at + file->text.size - 1;

	while (at < end) {
		char *newline = memchr(at, '\n', end - at) ?: end;

		*newline = '\0';
		if (newline > at && newline[-1] == '\r')
			newline[-1] = '\0';
		array_push(&file->lines, at);
		at = newline + 1;
	}
}

/* Takes over `path`. */
static bool try_path(struct source_file *file, char *path)
{
	struct stat status;

	/* Files in /proc look regular and empty, and reading some of them waits for ever. */
	if (stat(path, &status) || !status.st_size) {
		free(path);
		return false;
	}

	struct error *error = file_read(path, LIMIT_SOURCE_FILE, &file->text);

	if (error) {
		error_free(error);
		buffer_free(&file->text);
		free(path);
		return false;
	}
	file->path = path;
	file->modified = status.st_mtime;
	split_lines(file);
	return true;
}

static bool try_map(struct source_file *file, const char *map)
{
	const char *equals = strchr(map, '=');
	size_t length = equals ? equals - map : 0;

	if (!equals || strncmp(file->named, map, length) != 0)
		return false;

	const char *rest = file->named + length;

	/* OLD stands for whole components: /src is no prefix of /src2. */
	if (length && map[length - 1] != '/' && *rest && *rest != '/')
		return false;
	return try_path(file, must_asprintf("%s%s%s", equals + 1,
					    !*rest || *rest == '/' || !equals[1] ? "" : "/", rest));
}

/* The longest ending of the path that exists below one of the folders. */
static bool try_dirs(struct source_file *file, const struct string_list *dirs)
{
	for (const char *ending = file->named; ending; ending = strchr(ending, '/')) {
		ending += strspn(ending, "/");
		for (size_t i = 0; i < dirs->count; i++) {
			if (try_path(file, must_asprintf("%s/%s", dirs->items[i], ending)))
				return true;
		}
	}
	return false;
}

static void find(const struct source_files *files, struct source_file *file)
{
	for (size_t i = 0; i < files->maps->count; i++) {
		if (try_map(file, files->maps->items[i]))
			return;
	}
	if (!try_dirs(file, files->dirs))
		try_path(file, must_strdup(file->named));
}

const struct source_file *source_files_get(struct source_files *files, const char *named)
{
	struct source_file *file = map_get_pointer(&files->by_name, (uintptr_t)named);

	if (!file) {
		file = NEW(struct source_file);
		file->named = named;
		find(files, file);
		map_set_pointer(&files->by_name, (uintptr_t)named, file);
	}
	return file;
}

const char *source_file_line(const struct source_file *file, uint32_t line)
{
	return line && line <= file->lines.count ? file->lines.items[line - 1] : NULL;
}

static void destroy_file(void *pointer)
{
	struct source_file *file = pointer;

	free(file->path);
	buffer_free(&file->text);
	array_free(&file->lines);
	free(file);
}

void source_files_free(struct source_files *files)
{
	map_free(&files->by_name, destroy_file);
}
