#include "support/perf_bytes.h"

#include <string.h>

static void store(const struct perf_bytes *bytes, uint8_t *at, size_t size, uint64_t value)
{
	for (size_t i = 0; i < size; i++)
		at[bytes->big_endian ? size - 1 - i : i] = value >> (8 * i);
}

void perf_bytes_put(struct perf_bytes *bytes, size_t size, const uint64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		store(bytes, buffer_grow(&bytes->buffer, size), size, values[i]);
}

void perf_bytes_text(struct perf_bytes *bytes, const char *text)
{
	size_t size = (strlen(text) + 8) / 8 * 8;

	strncpy((char *)buffer_grow(&bytes->buffer, size), text, size);
}

void perf_bytes_begin(struct perf_bytes *bytes, uint32_t type, uint16_t misc)
{
	bytes->record_start = bytes->buffer.size;
	PUT32(bytes, type);
	PUT_VALUES(bytes, 2, misc, 0);
}

void perf_bytes_end(struct perf_bytes *bytes)
{
	store(bytes, bytes->buffer.bytes + bytes->record_start + 6, 2,
	      bytes->buffer.size - bytes->record_start);
}
