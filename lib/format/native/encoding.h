/* The values that sections are made of. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "model/recording.h"

/* A block is its size and its bytes. Putting one empties `block`. */
void data_put_block(struct buffer *out, struct buffer *block);
struct cursor data_get_block(struct cursor *in);

/* A tag and a block. */
void data_put_tagged(struct buffer *out, unsigned tag, struct buffer *block);

/* The same, but left out if all its bytes are zero. */
void data_put_column(struct buffer *out, unsigned tag, struct buffer *column);

/* NULL is kept apart from "". Text beyond LIMIT_STRING is cut, and ends in "...". */
void data_put_string(struct buffer *out, const char *text);
const char *data_get_string(struct cursor *in, struct recording *recording);

/* A varint; one above `max` fails the cursor. */
uint64_t data_get_up_to(struct cursor *in, uint64_t max);

static inline uint32_t data_get_u32(struct cursor *in)
{
	return data_get_up_to(in, UINT32_MAX);
}

/* A kind that a later release adds is no reason to stop: one above `last` is read as `stand_in`. */
static inline unsigned data_get_kind(struct cursor *in, unsigned last, unsigned stand_in)
{
	uint64_t kind = cursor_varint(in);

	return kind <= last ? kind : stand_in;
}

static inline enum arch_id data_get_arch(struct cursor *in)
{
	return data_get_kind(in, ARCH_COUNT - 1, ARCH_UNKNOWN);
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
