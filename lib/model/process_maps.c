#include "model/process_maps.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"

#define LARGEST_MAPS (256U << 20)

/* /proc writes a newline in a path as \012, and nothing else in that way. */
static void restore_newlines(char *path)
{
	while ((path = strstr(path, "\\012"))) {
		*path++ = '\n';
		memmove(path, path + 3, strlen(path + 3) + 1);
	}
}

static uint64_t take_number(char **line, int base)
{
	uint64_t number = strtoull(*line, line, base);

	*line += **line != '\0';
	return number;
}

/* "START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH" */
static bool parse_mapping(char *line, struct raw_mapping *mapping)
{
	mapping->start = take_number(&line, 16);
	mapping->size = take_number(&line, 16) - mapping->start;
	if (strlen(line) < sizeof("rwxp"))
		return false;
	mapping->executable = line[2] == 'x';
	line += sizeof("rwxp");
	mapping->file_offset = take_number(&line, 16);
	mapping->device_major = (uint32_t)take_number(&line, 16);
	mapping->device_minor = (uint32_t)take_number(&line, 16);
	mapping->inode = take_number(&line, 10);
	line += strspn(line, " ");
	restore_newlines(line);
	mapping->path = *line && strncmp(line, "[anon:", 6) != 0 ? line : "//anon";
	return true;
}

static void read_text(uint32_t pid, uint32_t tid, struct buffer *text)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/task/%" PRIu32 "/maps", pid, tid);

	error_free(file_read(path, LARGEST_MAPS, text));
}

struct process_maps process_maps_read(uint32_t pid)
{
	AUTO_ARRAY struct id_list tids = {0};
	struct process_maps maps = {0};

	read_text(pid, pid, &maps.text);
	/* Once the first thread has exited, only the others show the mappings. */
	if (!maps.text.size)
		read_threads(pid, &tids);
	for (size_t i = 0; i < tids.count && !maps.text.size; i++)
		read_text(pid, tids.items[i], &maps.text);
	buffer_put_u8(&maps.text, 0);
	for (char *rest = (char *)maps.text.bytes, *line; (line = strsep(&rest, "\n"));) {
		struct raw_mapping mapping = {0};

		if (parse_mapping(line, &mapping))
			array_push(&maps, mapping);
	}
	return maps;
}

const struct raw_mapping *process_maps_find(const struct process_maps *maps, uint64_t runtime_addr)
{
	size_t after = COUNT_BEFORE(i, maps->count, maps->items[i].start <= runtime_addr);
	const struct raw_mapping *below = after ? &maps->items[after - 1] : NULL;

	return below && runtime_addr - below->start < below->size ? below : NULL;
}

void process_maps_free(struct process_maps *maps)
{
	array_free(maps);
	buffer_free(&maps->text);
}

static size_t length_without_mark(const char *path)
{
	return strlen(path) - (text_ends_with(path, DELETED_SUFFIX) ? strlen(DELETED_SUFFIX) : 0);
}

bool mapped_paths_match(const char *a, const char *b)
{
	size_t length = length_without_mark(a);

	return length == length_without_mark(b) && !memcmp(a, b, length);
}
