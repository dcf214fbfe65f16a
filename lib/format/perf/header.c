#include "header.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"

#define HEADER_SIZE_WITHOUT_FEATURES 72
#define MAX_ATTR_SIZE 4096

struct source {
	int fd;
	uint64_t size;
	bool big_endian;
};

static struct perf_section read_section_bounds(struct cursor *cursor)
{
	uint64_t offset = cursor_u64(cursor);

	return (struct perf_section){offset, cursor_u64(cursor)};
}

static bool is_inside(const struct source *source, struct perf_section section)
{
	return section.offset <= source->size && section.size <= source->size - section.offset;
}

/* `contents` points into `storage`, which is emptied first. */
static struct error *load(const struct source *source, struct perf_section section,
			  const char *what, struct buffer *storage, struct cursor *contents)
{
	if (section.size > LIMIT_PERF_SECTION)
		return error_new("%s claims %" PRIu64 " bytes, above the limit of %u", what,
				 section.size, LIMIT_PERF_SECTION);
	if (section.size && !is_inside(source, section))
		return error_new("it ends before %s does", what);
	storage->size = 0;

	uint8_t *bytes = buffer_grow(storage, section.size);

	for (size_t done = 0; done < section.size;) {
		ssize_t got = TEMP_FAILURE_RETRY(pread(source->fd, bytes + done,
						       section.size - done, section.offset + done));

		if (got <= 0)
			return error_errno(got ? errno : ENODATA, "reading %s", what);
		done += got;
	}
	*contents = cursor_over(bytes, section.size, source->big_endian);
	return NULL;
}

static struct error *read_event(const struct source *source, struct cursor entry,
				struct perf_description *description)
{
	AUTO_BUFFER struct buffer storage = {0};
	struct cursor attr = cursor_split(&entry, entry.left - PERF_SECTION_SIZE), ids = {0};
	struct perf_described_event event;

	TRY(perf_read_attr(&attr, &event));
	TRY(load(source, read_section_bounds(&entry), "an event's id list", &storage, &ids));
	return perf_description_add_event(description, &event, ids);
}

static struct error *read_events(const struct source *source, struct perf_section section,
				 uint64_t entry_size, struct perf_description *description)
{
	AUTO_BUFFER struct buffer storage = {0};
	struct cursor entries = {0};

	TRY(load(source, section, "the event list", &storage, &entries));
	while (entries.left >= entry_size)
		TRY(read_event(source, cursor_split(&entries, entry_size), description));
	return NULL;
}

/* The bitmap is of the writer's longs, whose size the host name's bit shows: it is always set. */
static void read_feature_bits(struct cursor *cursor, uint64_t *bits)
{
	bool has_short_longs = false;

	for (size_t i = 0; i < PERF_FEATURE_BITS / 64; i++) {
		bits[i] = cursor_u64(cursor);
		has_short_longs |= !i && cursor->big_endian && !(bits[0] >> FEATURE_HOSTNAME & 1);
		if (has_short_longs)
			bits[i] = bits[i] << 32 | bits[i] >> 32;
	}
}

static bool has_feature(const uint64_t *bits, unsigned feature)
{
	return bits[feature / 64] >> feature % 64 & 1;
}

static struct error *read_feature(const struct source *source, unsigned feature,
				  struct perf_section section, struct perf_description *description)
{
	AUTO_BUFFER struct buffer storage = {0};
	struct cursor contents = {0};

	/* Old perf put all the kernel's symbols among the tracing data. */
	if (!perf_feature_is_used(feature) ||
	    (feature == FEATURE_TRACING_DATA && section.size > LIMIT_PERF_SECTION))
		return is_inside(source, section) ? NULL
						  : error_new("its last sections are cut off");
	TRY(load(source, section, "a header section", &storage, &contents));
	return perf_description_add_feature(description, feature, contents);
}

/* Reads all that can be read, and returns the first failure. */
static struct error *read_features(const struct source *source, uint64_t offset,
				   const uint64_t *bits, struct perf_description *description)
{
	AUTO_BUFFER struct buffer storage = {0};
	struct perf_section table = {offset, 0};
	struct cursor entries = {0};
	struct error *damage = NULL;

	for (unsigned feature = 0; feature < PERF_FEATURE_BITS; feature++)
		table.size += has_feature(bits, feature) ? PERF_SECTION_SIZE : 0;
	TRY(load(source, table, "the table of header sections", &storage, &entries));
	for (unsigned feature = 0; feature < PERF_FEATURE_BITS; feature++) {
		if (has_feature(bits, feature))
			damage = error_first(damage, read_feature(source, feature,
								  read_section_bounds(&entries),
								  description));
	}
	return damage;
}

static struct error *read_ending(const struct source *source, const uint64_t *features,
				 struct perf_section *data, struct perf_description *description)
{
	if (!data->size) {
		data->size = source->size - data->offset;
		return error_new("perf did not finish it");
	}
	if (!is_inside(source, *data))
		return error_new("it is cut off after %" PRIu64 " of its %" PRIu64
				 " bytes of records",
				 source->size - data->offset, data->size);
	return read_features(source, data->offset + data->size, features, description);
}

struct error *perf_header_parse(struct cursor fields, struct perf_header *header)
{
	cursor_take(&fields, PERF_MAGIC_SIZE);

	uint64_t size = cursor_u64(&fields);

	header->event_size = cursor_u64(&fields);
	header->events = read_section_bounds(&fields);
	header->data = read_section_bounds(&fields);
	read_section_bounds(&fields); /* event types, long unused */
	if (size >= PERF_FILE_HEADER_SIZE)
		read_feature_bits(&fields, header->features);
	if (fields.failed)
		return error_new("it ends before perf.data's header does");
	if (size < HEADER_SIZE_WITHOUT_FEATURES || header->data.offset < size ||
	    header->event_size < PERF_ATTR_SIZE_VER0 + PERF_SECTION_SIZE ||
	    header->event_size > MAX_ATTR_SIZE)
		return error_new("its perf.data header is malformed; copy or record it again");
	for (unsigned feature = 0; feature < PERF_FEATURE_BITS; feature++) {
		if (has_feature(header->features, feature))
			TRY(perf_feature_refusal(feature));
	}
	return NULL;
}

struct error *perf_header_read_sections(int fd, struct perf_header *header,
					struct perf_description *description)
{
	struct stat status;

	if (fstat(fd, &status))
		return error_cause(errno);

	struct source source = {fd, status.st_size, description->big_endian};

	TRY(read_events(&source, header->events, header->event_size, description));
	if (header->data.offset > source.size)
		return error_new("it ends before its first record");
	header->damage = read_ending(&source, header->features, &header->data, description);
	return NULL;
}

static struct error *copy_rest(struct input *input, int fd, const char *folder)
{
	for (;;) {
		const uint8_t *bytes;
		size_t size;

		TRY(input_peek(input, 1, &bytes, &size));
		if (!size)
			return NULL;
		TRY(error_wrap(file_write_all(fd, bytes, size),
			       "copying it to %s (TMPDIR names another folder)", folder));
		input_consume(input, size);
	}
}

struct error *perf_spool(struct input *input, struct input **copy)
{
	const char *folder = getenv("TMPDIR");

	if (!folder || !*folder)
		folder = "/tmp";

	AUTO_FREE char *path = must_asprintf("%s/armprof-XXXXXX", folder);
	AUTO_CLOSE int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		return error_errno(errno, "copying it to %s (TMPDIR names another folder)", folder);
	unlink(path);
	TRY(copy_rest(input, fd, folder));

	AUTO_FREE char *alias = must_asprintf("/proc/self/fd/%d", fd);

	return error_wrap(input_open(alias, copy), "reading its copy through %s", alias);
}
