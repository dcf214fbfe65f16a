#include "source_files.h"

#include <string.h>

#include "base/clock.h"
#include "base/file.h"

#define LIMIT_SOURCE_FILE (64U << 20)

#ifdef WITHOUT_LIBIBERTY
#define HAS_MD5 false
#define md5_buffer(bytes, size, sum) ((void)0)
#else
#define HAS_MD5 true
/* libiberty does not install its header for this. */
void *md5_buffer(const char *bytes, size_t size, void *sum);
#endif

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
	md5_buffer((const char *)file->text.bytes, file->text.size, file->sum);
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

static struct object *object_at(const struct profile *profile, uint32_t location)
{
	return object_store_get(profile->store,
				recording_location(profile->recording, location)->module);
}

bool source_has_sum(const struct profile *profile, uint32_t location)
{
	uint32_t module = recording_location(profile->recording, location)->module;
	struct object *object = object_at(profile, location);

	return HAS_MD5 && object &&
	       recording_module(profile->recording, module)->kind == MODULE_FILE &&
	       object_has_source_sums(object, symbolizer_address(profile->symbolizer, location));
}

/* In seconds since 1970; INT64_MAX if no run tells. */
static int64_t first_end(const struct recording *recording)
{
	int64_t end = INT64_MAX;

	array_for_each(run, &recording->runs)
		if (run->wall_time)
			end = MIN(end, (int64_t)((run->wall_time + run->duration_ns) / NS_PER_S));
	return end;
}

enum source_check source_file_check(const struct source_file *file, const struct profile *profile,
				    uint32_t location)
{
	struct object *object = object_at(profile, location);
	int64_t built = object ? object_modified(object) : 0;

	if (!source_has_sum(profile, location))
		return file->modified > (built ?: first_end(profile->recording)) ? SOURCE_NEWER
										 : SOURCE_OLDER;
	return object_lists_source_sum(object, symbolizer_address(profile->symbolizer, location),
				       file->sum)
		       ? SOURCE_SAME
		       : SOURCE_DIFFERS;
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
