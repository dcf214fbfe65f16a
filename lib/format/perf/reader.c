/* Walks the records of a perf.data. The first one that is malformed ends the walk. */
#include <inttypes.h>
#include <unistd.h>

#include "base/compress.h"
#include "base/text.h"
#include "delivery.h"
#include "header.h"

#define SWAPPED_MAGIC "2ELIFREP"
#define OBSOLETE_MAGIC "PERFFILE"
#define UNPACK_STEP (128U << 10)

struct reader {
	struct perf_description description;
	struct perf_delivery delivery;
	struct input *input;
	uint64_t end; /* of the records; UINT64_MAX in pipe mode */
	struct decompressor *decompressor;
	struct buffer unpacked; /* the start of a record that the next compressed one completes */
	uint64_t trace_size;
	bool is_fatal; /* the error at hand is not damage to the file */
};

bool perf_data_detect(const uint8_t *bytes, size_t size)
{
	return size >= PERF_MAGIC_SIZE && (memcmp(bytes, PERF_MAGIC, PERF_MAGIC_SIZE) == 0 ||
					   memcmp(bytes, SWAPPED_MAGIC, PERF_MAGIC_SIZE) == 0 ||
					   memcmp(bytes, OBSOLETE_MAGIC, PERF_MAGIC_SIZE) == 0);
}

static struct error *fatal(struct reader *reader, struct error *error)
{
	reader->is_fatal = error != NULL;
	return error;
}

static struct error *peek(struct reader *reader, size_t size, struct cursor *bytes)
{
	const uint8_t *start;
	size_t available;

	TRY(fatal(reader, input_peek(reader->input, size, &start, &available)));
	*bytes = cursor_over(start, MIN(available, reader->end - input_position(reader->input)),
			     reader->description.big_endian);
	return NULL;
}

static struct error *skip(struct reader *reader, uint64_t size)
{
	while (size) {
		struct cursor bytes;

		TRY(peek(reader, 1, &bytes));
		if (!bytes.left)
			return error_new("it ends inside a record");
		input_consume(reader->input, MIN(size, bytes.left));
		size -= MIN(size, bytes.left);
	}
	return NULL;
}

/* The header of the record that `bytes` start with, which must hold at least that. */
static struct error *read_header(struct cursor bytes, struct perf_event_header *header)
{
	header->type = cursor_u32(&bytes);
	header->misc = cursor_u16(&bytes);
	header->size = cursor_u16(&bytes);
	if (bytes.failed)
		return error_new("it ends inside a record");
	if (!header->type || header->type >= TOOL_RECORD_END ||
	    header->size < ABI_RECORD_HEADER_SIZE)
		return error_new("a record's header is malformed");
	return NULL;
}

static struct error *take_kernel_record(struct reader *reader, uint32_t type, struct cursor bytes)
{
	struct record *record;

	TRY(perf_decode(reader->description.decoder, bytes.at, bytes.left, &record));
	return record ? fatal(reader, perf_deliver(&reader->delivery, type, record)) : NULL;
}

static struct error *take_attr(struct reader *reader, struct cursor body)
{
	struct perf_described_event event;

	if (reader->delivery.started)
		return error_new("it adds an event after its first records");
	TRY(perf_read_attr(&body, &event));
	return perf_description_add_event(&reader->description, &event, body);
}

static struct error *take_feature(struct reader *reader, struct cursor body)
{
	uint64_t feature = cursor_u64(&body);

	TRY(fatal(reader, perf_feature_refusal(feature)));
	return perf_description_add_feature(&reader->description, feature, body);
}

/* A record that stands alone: not compressed, and with nothing trailing it. */
static struct error *take_plain(struct reader *reader, uint32_t type, struct cursor bytes)
{
	struct cursor body = bytes;

	if (type < TOOL_RECORD_FIRST)
		return take_kernel_record(reader, type, bytes);
	cursor_take(&body, ABI_RECORD_HEADER_SIZE);
	switch (type) {
	case TOOL_RECORD_ATTR:
		return take_attr(reader, body);
	case TOOL_RECORD_FEATURE:
		return take_feature(reader, body);
	case TOOL_RECORD_BUILD_ID:
		return perf_description_add_feature(&reader->description, FEATURE_BUILD_ID, bytes);
	case TOOL_RECORD_FINISHED_ROUND:
		return fatal(reader, perf_deliver_round(&reader->delivery));
	default:
		return NULL;
	}
}

static struct error *take_unpacked(struct reader *reader)
{
	struct buffer *unpacked = &reader->unpacked;
	struct cursor bytes =
		cursor_over(unpacked->bytes, unpacked->size, reader->description.big_endian);

	while (bytes.left >= ABI_RECORD_HEADER_SIZE) {
		struct perf_event_header header;

		TRY(read_header(bytes, &header));
		if (header.size > bytes.left)
			break;
		TRY(take_plain(reader, header.type, cursor_split(&bytes, header.size)));
	}
	if (bytes.left)
		memmove(unpacked->bytes, bytes.at, bytes.left);
	unpacked->size = bytes.left;
	return NULL;
}

/* With -z, all compressed records are pieces of one zstd stream, cut without regard to records. */
static struct error *take_compressed(struct reader *reader, struct cursor packed)
{
	size_t added;

	if (packed.failed)
		return error_new("a compressed record is malformed");
	if (!reader->decompressor)
		reader->decompressor = decompressor_create(COMPRESSION_ZSTD);
	do {
		size_t before = reader->unpacked.size;

		TRY(decompressor_run(reader->decompressor, &packed, UNPACK_STEP,
				     &reader->unpacked));
		added = reader->unpacked.size - before;
		TRY(take_unpacked(reader));
	} while (added == UNPACK_STEP);
	return NULL;
}

/* `trailing` gets the size of what follows the record, but is not counted in its header. */
static struct error *take_record(struct reader *reader, uint32_t type, struct cursor bytes,
				 uint64_t *trailing)
{
	struct cursor body = bytes;

	cursor_take(&body, ABI_RECORD_HEADER_SIZE);
	switch (type) {
	case TOOL_RECORD_COMPRESSED:
		return take_compressed(reader, body);
	case TOOL_RECORD_COMPRESSED2:
		return take_compressed(reader, cursor_split(&body, cursor_u64(&body)));
	case TOOL_RECORD_TRACING_DATA:
		*trailing = cursor_u32(&body);
		return NULL;
	case TOOL_RECORD_AUXTRACE:
		*trailing = cursor_u64(&body);
		reader->trace_size += *trailing;
		return NULL;
	default:
		return take_plain(reader, type, bytes);
	}
}

/*
 * Pipe mode has no end mark, but perf record closes each batch of samples with a round. perf inject
 * does not, and shows itself by the build IDs that it adds.
 */
static struct error *check_ending(const struct reader *reader)
{
	const struct perf_delivery *delivery = &reader->delivery;

	if (reader->unpacked.size)
		return error_new("it ends inside a compressed record");
	if (reader->end != UINT64_MAX || reader->description.build_ids.count)
		return NULL;
	if (!delivery->started || delivery->samples != delivery->samples_before_round)
		return error_new("it ends before perf had written all of it");
	return NULL;
}

static struct error *read_records(struct reader *reader)
{
	for (;;) {
		struct perf_event_header header;
		struct cursor bytes;
		uint64_t trailing = 0;

		TRY(peek(reader, ABI_RECORD_HEADER_SIZE, &bytes));
		if (!bytes.left)
			break;
		TRY(read_header(bytes, &header));
		if (bytes.left < header.size)
			TRY(peek(reader, header.size, &bytes));
		if (bytes.left < header.size)
			return error_new("it ends inside a record");
		TRY(take_record(reader, header.type, cursor_split(&bytes, header.size), &trailing));
		input_consume(reader->input, header.size);
		TRY(skip(reader, trailing));
	}
	return check_ending(reader);
}

static struct error *report_trace(const struct reader *reader, const char *path)
{
	static const char remedy[] = "turn it into samples with `perf inject --itrace`";

	if (!reader->trace_size)
		return NULL;
	if (!reader->delivery.samples)
		return error_new(
			"it holds only a hardware trace (AUX data), which armprof does not "
			"decode; %s",
			remedy);
	warnings_add(&reader->description.recording->warnings, WARNING_LOST_SAMPLES,
		     "%s holds %s of hardware trace (AUX data), which is left out; %s", path,
		     format_size(reader->trace_size).text, remedy);
	return NULL;
}

static struct error *finish(struct reader *reader, const struct error *damage)
{
	struct recording *recording = reader->description.recording;
	struct run *run = &recording->runs.items[reader->delivery.run];
	const char *path = run->path ? run->path : "perf.data";
	bool lacks_build_ids = reader->end != UINT64_MAX && !reader->description.build_ids.count;

	if (damage && !reader->delivery.samples)
		return error_new("no sample of this perf.data can be read: %s", damage->message);
	TRY(report_trace(reader, path));
	TRY(perf_deliver_end(&reader->delivery));
	if (!damage)
		return NULL;
	run->damaged = true;
	warnings_add(&recording->warnings, WARNING_DAMAGED_RECORDING,
		     "%s: %s; %s samples were read%s; copy or record it again", path,
		     damage->message, format_count(reader->delivery.samples).text,
		     lacks_build_ids ? ", with binaries matched by path alone" : "");
	return NULL;
}

/* `damage`, which it frees, is what is already known to be wrong. */
static struct error *read_from(struct reader *reader, uint64_t start, struct error *damage,
			       const struct input *original)
{
	struct error *error = skip(reader, start);

	if (!error)
		error = read_records(reader);
	if (reader->is_fatal)
		return error_first(error, damage);
	error = error_wrap(error, "at byte %" PRIu64, input_position(reader->input));
	damage = error_first(damage, error);
	if (!damage && input_is_damaged(original))
		damage = error_new("its compression is cut off or damaged");
	error = finish(reader, damage);
	error_free(damage);
	return error;
}

static struct error *read_file_mode(struct reader *reader)
{
	AUTO(input) *copy = NULL;
	struct input *original = reader->input;
	struct perf_header header = {0};
	struct cursor fields;

	TRY(peek(reader, PERF_FILE_HEADER_SIZE, &fields));
	TRY(perf_header_parse(fields, &header));
	if (input_seekable_fd(original) < 0) {
		TRY(perf_spool(original, &copy));
		reader->input = copy;
	}
	TRY(perf_header_read_sections(input_seekable_fd(reader->input), &header,
				      &reader->description));
	reader->end = header.data.offset + MIN(header.data.size, INT64_MAX);
	return read_from(reader, header.data.offset, header.damage, original);
}

static struct error *read_any_mode(struct reader *reader, struct recording *recording)
{
	struct cursor bytes;

	TRY(peek(reader, PERF_PIPE_HEADER_SIZE, &bytes));
	if (bytes.left < PERF_PIPE_HEADER_SIZE || !perf_data_detect(bytes.at, bytes.left))
		return error_new("it ends before perf.data's header does");

	const uint8_t *magic = cursor_take(&bytes, PERF_MAGIC_SIZE);

	if (memcmp(magic, OBSOLETE_MAGIC, PERF_MAGIC_SIZE) == 0)
		return error_new("it is in the format of perf before Linux 3.4; record it again "
				 "with a later perf");
	bytes.big_endian = memcmp(magic, SWAPPED_MAGIC, PERF_MAGIC_SIZE) == 0;
	perf_description_init(&reader->description, recording, bytes.big_endian);
	if (cursor_u64(&bytes) == PERF_PIPE_HEADER_SIZE)
		return read_from(reader, PERF_PIPE_HEADER_SIZE, NULL, reader->input);
	return read_file_mode(reader);
}

struct error *perf_data_read(struct input *input, struct recording *recording, uint32_t run,
			     struct record_sink sink)
{
	struct reader reader = {
		.delivery = {.description = &reader.description, .run = run, .sink = sink},
		.input = input,
		.end = UINT64_MAX,
	};
	struct error *error = read_any_mode(&reader, recording);

	if (reader.decompressor)
		decompressor_destroy(reader.decompressor);
	buffer_free(&reader.unpacked);
	perf_delivery_free(&reader.delivery);
	perf_description_free(&reader.description);
	return error;
}

struct error *perf_data_explain_folder(const char *path)
{
	AUTO_FREE char *header = must_asprintf("%s/data", path);
	AUTO_FREE char *part = must_asprintf("%s/data.0", path);

	if (access(header, F_OK) != 0)
		return NULL;
	if (access(part, F_OK) == 0)
		return perf_feature_refusal(FEATURE_DIR_FORMAT);
	return error_new("it is a folder from `perf record --kcore`; the samples are in %s",
			 header);
}
