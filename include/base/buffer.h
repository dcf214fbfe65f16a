/* Builds bytes or text in memory. A zeroed buffer is empty. Integers are little-endian. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

struct buffer {
	uint8_t *bytes;
	size_t size, capacity;
};

/* On a local buffer: frees it at the end of scope. */
#define AUTO_BUFFER AUTO_FREE

/* Adds `size` bytes for the caller to fill. */
uint8_t *buffer_grow(struct buffer *buffer, size_t size);

void buffer_put(struct buffer *buffer, const void *bytes, size_t size);
void buffer_put_u8(struct buffer *buffer, uint8_t value);
void buffer_put_u16(struct buffer *buffer, uint16_t value);
void buffer_put_u32(struct buffer *buffer, uint32_t value);
void buffer_put_u64(struct buffer *buffer, uint64_t value);
void buffer_put_varint(struct buffer *buffer, uint64_t value);
void buffer_put_zigzag(struct buffer *buffer, int64_t value);
PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);

/* The contents as a terminated string, until the buffer next changes. */
const char *buffer_text(struct buffer *buffer);

void buffer_free(struct buffer *buffer);
