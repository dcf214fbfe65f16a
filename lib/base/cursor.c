#include "base/cursor.h"

struct cursor cursor_split(struct cursor *cursor, uint64_t size)
{
	const uint8_t *start = cursor_take(cursor, size);
	struct cursor part = cursor_over(start, cursor->failed ? 0 : size, cursor->big_endian);

	part.failed = cursor->failed;
	return part;
}

uint64_t cursor_varint(struct cursor *cursor)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint8_t byte = cursor_u8(cursor);

		if (cursor->failed || (shift == 63 && byte > 1))
			break;
		value |= (uint64_t)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return value;
	}
	cursor_fail(cursor);
	return 0;
}

int64_t cursor_zigzag(struct cursor *cursor)
{
	uint64_t coded = cursor_varint(cursor);

	return (int64_t)((coded >> 1) ^ -(coded & 1));
}

const char *cursor_string(struct cursor *cursor)
{
	const uint8_t *end = cursor->left ? memchr(cursor->at, 0, cursor->left) : NULL;

	if (!end) {
		cursor_fail(cursor);
		return NULL;
	}
	return (const char *)cursor_take(cursor, end - cursor->at + 1);
}
