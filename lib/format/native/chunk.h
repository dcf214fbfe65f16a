/* The framing of armprof.data: its file header, its chunks, and the sections inside them. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "format/data.h"

enum chunk_kind {
	CHUNK_RUN = 1,
	CHUNK_DATA = 2,
	CHUNK_END = 3,
};

/* A reader skips a section that it does not know. */
enum section_tag {
	SECTION_RUN = 1,
	SECTION_EVENTS = 2,
	SECTION_CORE_TYPES = 3,
	SECTION_TOTALS = 4,
	SECTION_WARNINGS = 5,
	SECTION_MODULES = 6,
	SECTION_THREADS = 7,
	SECTION_FUNCTIONS = 8,
	SECTION_LOCATIONS = 9,
	SECTION_NAMES = 10,
	SECTION_STACKS = 11,
	SECTION_SPACES = 12,
	SECTION_SAMPLES = 13,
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

/* A block is its size and its bytes. Putting one empties `block`. */
void data_put_block(struct buffer *out, struct buffer *block);
struct cursor data_get_block(struct cursor *in);

/* A tag and a block. */
void data_put_section(struct buffer *out, enum section_tag tag, struct buffer *block);

/* NULL is kept apart from "". Text beyond LIMIT_STRING is cut, and ends in "...". */
void data_put_string(struct buffer *out, const char *text);
const char *data_get_string(struct cursor *in, struct recording *recording);

/* A varint; one above `max` fails the cursor. */
uint64_t data_get_up_to(struct cursor *in, uint64_t max);

static inline uint32_t data_get_u32(struct cursor *in)
{
	return data_get_up_to(in, UINT32_MAX);
}

/* An architecture that a later release adds is unknown here, which is no reason to stop. */
static inline enum arch_id data_get_arch(struct cursor *in)
{
	uint64_t arch = cursor_varint(in);

	return arch < ARCH_COUNT ? arch : ARCH_UNKNOWN;
}

/* A value as its difference from `*previous`, which becomes the value. */
void data_put_delta(struct buffer *out, uint64_t value, uint64_t *previous);
uint64_t data_get_delta(struct cursor *in, uint64_t *previous);

/* Fails `whole` if `part` has failed. */
static inline void data_check_part(struct cursor *whole, const struct cursor *part)
{
	if (part->failed)
		cursor_fail(whole);
}
