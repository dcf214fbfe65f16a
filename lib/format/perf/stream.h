/* Walks the records of a perf.data. The first one that is malformed ends the walk. */
#pragma once

#include "base/compress.h"
#include "delivery.h"

struct perf_stream {
	struct perf_description description;
	struct perf_delivery delivery;
	struct input *input;
	uint64_t end; /* of the records; UINT64_MAX in pipe mode */
	struct decompressor *decompressor;
	struct buffer unpacked; /* the start of a record that the next compressed one completes */
	uint64_t trace_size;
	bool is_fatal; /* the error at hand is not damage to the file */
};

/* What the input has up to the end of the records: at least `size` bytes, if it has as many. */
struct error *perf_stream_peek(struct perf_stream *stream, size_t size, struct cursor *bytes);

/* Steps over `start` bytes, and reads the records after them. */
struct error *perf_stream_read(struct perf_stream *stream, uint64_t start);
