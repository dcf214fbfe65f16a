#include "stream.h"

#define UNPACK_STEP (128U << 10)

static struct error *fatal(struct perf_stream *stream, struct error *error)
{
	stream->is_fatal = error != NULL;
	return error;
}

struct error *perf_stream_peek(struct perf_stream *stream, size_t size, struct cursor *bytes)
{
	const uint8_t *start;
	size_t available;

	TRY(fatal(stream, input_peek(stream->input, size, &start, &available)));
	*bytes = cursor_over(start, MIN(available, stream->end - input_position(stream->input)),
			     stream->description.big_endian);
	return NULL;
}

static struct error *skip(struct perf_stream *stream, uint64_t size)
{
	while (size) {
		struct cursor bytes;

		TRY(perf_stream_peek(stream, 1, &bytes));
		if (!bytes.left)
			return error_new("it ends inside a record");
		input_consume(stream->input, MIN(size, bytes.left));
		size -= MIN(size, bytes.left);
	}
	return NULL;
}

struct record_header {
	uint32_t type, size;
};

/* The header of the record that `bytes` start with, which must hold at least that. */
static struct error *read_header(const struct perf_stream *stream, struct cursor bytes,
				 struct record_header *header)
{
	header->type = cursor_u32(&bytes);

	uint32_t misc = cursor_u16(&bytes);
	bool is_long = header->type >= SIMPLEPERF_RECORD_FIRST &&
		       header->type < SIMPLEPERF_RECORD_END &&
		       perf_is_simpleperf(&stream->description);

	header->size = cursor_u16(&bytes) | (is_long ? misc << 16 : 0);
	if (bytes.failed)
		return error_new("it ends inside a record");
	if (!header->type || (header->type >= TOOL_RECORD_END && !is_long) ||
	    header->size < ABI_RECORD_HEADER_SIZE || header->size > LIMIT_PERF_SECTION)
		return error_new("a record's header is malformed");
	return NULL;
}

static struct error *take_kernel_record(struct perf_stream *stream, uint32_t type,
					struct cursor bytes)
{
	struct record *record;

	TRY(perf_decode(stream->description.decoder, bytes.at, bytes.left, &record));
	return record ? fatal(stream, perf_deliver(&stream->delivery, type, record)) : NULL;
}

static struct error *take_chain(struct perf_stream *stream, struct cursor body)
{
	TRY(fatal(stream, perf_deliver_chain(&stream->delivery, &body)));
	return body.failed ? error_new("a deferred call chain is malformed") : NULL;
}

static struct error *take_attr(struct perf_stream *stream, struct cursor body)
{
	struct perf_described_event event;

	if (stream->delivery.started)
		return error_new("it adds an event after its first records");
	TRY(perf_read_attr(&body, &event));
	return perf_description_add_event(&stream->description, &event, body);
}

static struct error *take_feature(struct perf_stream *stream, struct cursor body)
{
	uint64_t feature = cursor_u64(&body);

	if (simpleperf_feature_is_used(feature)) /* it writes no pipes */
		return NULL;
	TRY(fatal(stream, perf_feature_refusal(feature)));
	return perf_description_add_feature(&stream->description, feature, body);
}

/* A record that stands alone: not compressed, and with nothing trailing it. */
static struct error *take_plain(struct perf_stream *stream, uint32_t type, struct cursor bytes)
{
	struct cursor body = bytes;

	if (type < TOOL_RECORD_FIRST && type != ABI_RECORD_CALLCHAIN_DEFERRED)
		return take_kernel_record(stream, type, bytes);
	cursor_take(&body, ABI_RECORD_HEADER_SIZE);
	switch (type) {
	case ABI_RECORD_CALLCHAIN_DEFERRED:
		return take_chain(stream, body);
	case TOOL_RECORD_ID_INDEX:
		return perf_description_add_id_cpus(&stream->description, body);
	case SIMPLEPERF_RECORD_EVENT_ID:
		return perf_description_add_late_ids(&stream->description, body);
	case TOOL_RECORD_ATTR:
		return take_attr(stream, body);
	case TOOL_RECORD_FEATURE:
		return take_feature(stream, body);
	case TOOL_RECORD_BUILD_ID:
		return perf_description_add_feature(&stream->description, FEATURE_BUILD_ID, bytes);
	case TOOL_RECORD_FINISHED_ROUND:
		return fatal(stream, perf_deliver_round(&stream->delivery));
	default:
		return NULL;
	}
}

static struct error *take_unpacked(struct perf_stream *stream)
{
	struct buffer *unpacked = &stream->unpacked;
	struct cursor bytes =
		cursor_over(unpacked->bytes, unpacked->size, stream->description.big_endian);

	while (bytes.left >= ABI_RECORD_HEADER_SIZE) {
		struct record_header header;

		TRY(read_header(stream, bytes, &header));
		if (header.size > bytes.left)
			break;
		TRY(take_plain(stream, header.type, cursor_split(&bytes, header.size)));
	}
	if (bytes.left)
		memmove(unpacked->bytes, bytes.at, bytes.left);
	unpacked->size = bytes.left;
	return NULL;
}

/* With -z, all compressed records are pieces of one zstd stream, cut without regard to records. */
static struct error *take_compressed(struct perf_stream *stream, struct cursor packed)
{
	size_t added;

	if (packed.failed)
		return error_new("a compressed record is malformed");
	if (!stream->decompressor)
		stream->decompressor = decompressor_create(COMPRESSION_ZSTD);
	do {
		size_t before = stream->unpacked.size;

		TRY(decompressor_run(stream->decompressor, &packed, UNPACK_STEP,
				     &stream->unpacked));
		added = stream->unpacked.size - before;
		TRY(take_unpacked(stream));
	} while (added == UNPACK_STEP);
	return NULL;
}

/* `trailing` gets the size of what follows the record, but is not counted in its header. */
static struct error *take_record(struct perf_stream *stream, uint32_t type, struct cursor bytes,
				 uint64_t *trailing)
{
	struct cursor body = bytes;

	cursor_take(&body, ABI_RECORD_HEADER_SIZE);
	switch (type) {
	case TOOL_RECORD_COMPRESSED:
		return take_compressed(stream, body);
	case TOOL_RECORD_COMPRESSED2:
		return take_compressed(stream, cursor_split(&body, cursor_u64(&body)));
	case TOOL_RECORD_TRACING_DATA:
		/* simpleperf has the data inside the record. */
		*trailing = perf_is_simpleperf(&stream->description) ? 0 : cursor_u32(&body);
		return NULL;
	case TOOL_RECORD_AUXTRACE:
		*trailing = cursor_u64(&body);
		stream->trace_size += *trailing;
		return NULL;
	default:
		return take_plain(stream, type, bytes);
	}
}

/*
 * Pipe mode has no end mark, but perf record closes each batch of samples with a round. perf inject
 * does not, and shows itself by the build IDs that it adds. Nor did old versions, which also left
 * their version out of a pipe.
 */
static struct error *check_ending(const struct perf_stream *stream)
{
	const struct perf_delivery *delivery = &stream->delivery;

	if (stream->unpacked.size)
		return error_new("it ends inside a compressed record");
	if (stream->end != UINT64_MAX || stream->description.build_ids.ids.count)
		return NULL;

	bool has_rounds = delivery->rounds || stream->description.version;

	if (!delivery->started ||
	    (has_rounds && delivery->samples != delivery->samples_before_round))
		return error_new("it ends before perf had written all of it");
	return NULL;
}

static struct error *take_first_records(struct perf_stream *stream)
{
	const struct buffer *stored = &stream->description.simpleperf.first_records;
	struct cursor bytes =
		cursor_over(stored->bytes, stored->size, stream->description.big_endian);

	while (bytes.left) {
		struct record_header header;
		uint64_t trailing;

		TRY(read_header(stream, bytes, &header));
		if (header.size > bytes.left)
			return error_new("its list of first mappings is malformed");
		TRY(take_record(stream, header.type, cursor_split(&bytes, header.size), &trailing));
	}
	return NULL;
}

struct error *perf_stream_read(struct perf_stream *stream, uint64_t start)
{
	TRY(skip(stream, start));
	TRY(take_first_records(stream));
	for (;;) {
		struct record_header header;
		struct cursor bytes;
		uint64_t trailing = 0;

		TRY(perf_stream_peek(stream, ABI_RECORD_HEADER_SIZE, &bytes));
		if (!bytes.left)
			break;
		TRY(read_header(stream, bytes, &header));
		if (header.size > ABI_RECORD_MAX_SIZE) { /* of no use, as simpleperf's kallsyms */
			TRY(skip(stream, header.size));
			continue;
		}
		if (bytes.left < header.size)
			TRY(perf_stream_peek(stream, header.size, &bytes));
		if (bytes.left < header.size)
			return error_new("it ends inside a record");
		TRY(take_record(stream, header.type, cursor_split(&bytes, header.size), &trailing));
		input_consume(stream->input, header.size);
		TRY(skip(stream, trailing));
	}
	return check_ending(stream);
}
