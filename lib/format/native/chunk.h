/* The framing of armprof.data: its file header, its chunks, and the sections inside them. */
#pragma once

#include "base/input.h"
#include "encoding.h"

enum chunk_kind {
	CHUNK_HEAD = 1, /* starts a segment */
	CHUNK_DATA = 2,
	CHUNK_END = 3,
	CHUNK_PART = 4,
};

/* A reader skips a section that it does not know. */
enum section_tag {
	SECTION_RUN = 1,
	SECTION_EVENTS = 2,
	SECTION_CORE_TYPES_1_0 = 3,
	SECTION_TOTALS_1_0 = 4,
	SECTION_WARNINGS_1_0 = 5,
	SECTION_MODULES = 6,
	SECTION_THREADS = 7,
	SECTION_FUNCTIONS = 8,
	SECTION_LOCATIONS = 9,
	SECTION_NAMES = 10,
	SECTION_STACKS = 11,
	SECTION_SPACES = 12,
	SECTION_SAMPLES_1_0 = 13,
	SECTION_SEGMENT = 14,
	SECTION_CPUS = 15,
	SECTION_TOTALS = 16,
	SECTION_WARNINGS = 17,
	SECTION_STREAM = 18,
	SECTION_PART = 19,
};

struct chunk {
	uint16_t kind;
	bool skippable;
	uint32_t sequence;
	struct buffer contents;
};

enum chunk_status {
	CHUNK_READ,
	CHUNK_DAMAGED, /* bytes were passed over, up to the next marker or the end */
	CHUNK_CUT_OFF,
	CHUNK_NONE_LEFT,
};

void data_put_file_header(struct buffer *out);
struct error *data_put_chunk(struct buffer *out, const struct chunk *chunk);

struct error *data_get_file_header(struct input *input);

/* Replaces `chunk`. Errors are failed reads, and intact chunks beyond a limit. */
struct error *data_get_chunk(struct input *input, struct chunk *chunk, enum chunk_status *status);
