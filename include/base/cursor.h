/*
 * The bounds-checked reader for all binary input. Reading past the end gives zeroes and sets
 * `failed` for good, so a parser checks once after a run of reads, and in every loop.
 */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

struct cursor {
	const uint8_t *at;
	size_t left;
	bool big_endian, failed;
};

static inline struct cursor cursor_over(const void *bytes, size_t size, bool big_endian)
{
	return (struct cursor){.at = bytes, .left = size, .big_endian = big_endian};
}

/* Also for a parser that finds a value it cannot accept. */
static inline void cursor_fail(struct cursor *cursor)
{
	cursor->failed = true;
	cursor->left = 0;
}

/* Steps over `size` bytes and returns the first, or NULL if there are fewer. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t size)
{
	const uint8_t *start = cursor->at;

	if (cursor->failed || size > cursor->left) {
		cursor_fail(cursor);
		return NULL;
	}
	if (size) {
		cursor->at += size;
		cursor->left -= size;
	}
	return start;
}

#define DEFINE_CURSOR_READ(bits)                                                                   \
	static inline uint##bits##_t cursor_u##bits(struct cursor *cursor)                         \
	{                                                                                          \
		uint##bits##_t value = 0;                                                          \
		const uint8_t *bytes = cursor_take(cursor, sizeof(value));                         \
		if (bytes)                                                                         \
			memcpy(&value, bytes, sizeof(value));                                      \
		return cursor->big_endian ? be##bits##toh(value) : le##bits##toh(value);           \
	}
DEFINE_CURSOR_READ(16)
DEFINE_CURSOR_READ(32)
DEFINE_CURSOR_READ(64)

static inline uint8_t cursor_u8(struct cursor *cursor)
{
	const uint8_t *byte = cursor_take(cursor, 1);

	return byte ? *byte : 0;
}

/* A word of 4 or 8 bytes. */
static inline uint64_t cursor_word(struct cursor *cursor, unsigned size)
{
	return size == 4 ? cursor_u32(cursor) : cursor_u64(cursor);
}

/* A cursor over the next `size` bytes, which are stepped over. It has failed if there are fewer. */
struct cursor cursor_split(struct cursor *cursor, uint64_t size);

/* Unsigned LEB128; more than 64 bits fail. */
uint64_t cursor_varint(struct cursor *cursor);

/* A varint with the sign in its lowest bit. */
int64_t cursor_zigzag(struct cursor *cursor);

/* A NUL-terminated string in place, or NULL. */
const char *cursor_string(struct cursor *cursor);
