/* The records that the kernel would have sent, had the events been open from the start. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/procfs.h"
#include "lib/capture/private.h"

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

static struct error *send_mappings(uint32_t pid, const struct id_list *tids, bool with_data,
				   const struct drain_sink *sink)
{
	AUTO_BUFFER struct buffer maps = {0};

	/* Once the first thread has exited, only the others show the mappings. */
	for (size_t i = 0; i < tids->count && !maps.size; i++) {
		AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/task/%" PRIu32 "/maps", pid,
						     tids->items[i]);

		error_free(file_read(path, LARGEST_MAPS, &maps));
	}
	buffer_put_u8(&maps, 0);
	for (char *rest = (char *)maps.bytes, *line; (line = strsep(&rest, "\n"));) {
		struct record record = {
			.type = RECORD_MAPPING, .pid = pid, .tid = pid, .cpu = NO_CPU};

		if (parse_mapping(line, &record.mapping) &&
		    (record.mapping.executable || with_data))
			TRY(sink->take(sink->context, &record));
	}
	return NULL;
}

static struct error *send_name(uint32_t pid, uint32_t tid, const char *name,
			       const struct drain_sink *sink)
{
	struct record record = {
		.type = RECORD_COMM, .pid = pid, .tid = tid, .cpu = NO_CPU, .comm.name = name};

	return name ? sink->take(sink->context, &record) : NULL;
}

static struct error *send_process(uint32_t pid, bool with_data, const struct drain_sink *sink)
{
	AUTO_ARRAY struct id_list tids = {0};

	read_threads(pid, &tids);
	array_for_each(tid, &tids) {
		AUTO_FREE char *name = read_thread_name(pid, *tid);

		TRY(send_name(pid, *tid, name, sink));
	}
	return send_mappings(pid, &tids, with_data, sink);
}

struct error *capture_synthesize(struct capture *capture, const struct drain_sink *sink)
{
	AUTO_ARRAY struct id_list pids = {0};

	if (!target_is_attached(&capture->options->target))
		return NULL;
	if (capture->target.whole_cpus) {
		TRY(send_name(0, 0, "swapper", sink));
		read_numbered_entries("/proc", &pids);
	}
	array_for_each(pid, &capture->target.started_pids)
		array_push(&pids, *pid);
	array_for_each(pid, &pids)
		TRY(send_process(*pid, capture->sampling->data_addresses, sink));
	return NULL;
}

struct stamping {
	const struct drain_sink *sink;
	uint64_t time;
};

static struct error *stamp(void *context, struct record *record)
{
	const struct stamping *stamping = context;

	record->time = stamping->time;
	return stamping->sink->take(stamping->sink->context, record);
}

struct error *capture_synthesize_again(const struct capture *capture, uint32_t pid,
				       const struct drain_sink *sink)
{
	/* The time is taken first, so that an exec during the reading comes after it. */
	struct stamping stamping = {sink,
				    capture->info.monotonic_clock ? clock_ns(CLOCK_MONOTONIC) : 0};

	return send_process(pid, capture->sampling->data_addresses,
			    &(struct drain_sink){stamp, &stamping});
}
