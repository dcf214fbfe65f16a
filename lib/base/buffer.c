#include "base/buffer.h"

#include <endian.h>
#include <string.h>

#include "base/array.h"

#define LONGEST_VARINT 10

uint8_t *buffer_grow(struct buffer *buffer, size_t size)
{
	size_t wanted;

	if (__builtin_add_overflow(buffer->size, size, &wanted))
		memory_exhausted();
	if (!buffer->bytes || wanted > buffer->capacity)
		buffer->bytes = array_grow(buffer->bytes, &buffer->capacity, wanted, 1);
	buffer->size = wanted;
	return buffer->bytes + wanted - size;
}

void buffer_put(struct buffer *buffer, const void *bytes, size_t size)
{
	if (size)
		memcpy(buffer_grow(buffer, size), bytes, size);
}

static void put_little_endian(struct buffer *buffer, uint64_t value, size_t size)
{
	uint64_t little = htole64(value);

	memcpy(buffer_grow(buffer, size), &little, size);
}

void buffer_put_u8(struct buffer *buffer, uint8_t value)
{
	put_little_endian(buffer, value, sizeof(value));
}

void buffer_put_u16(struct buffer *buffer, uint16_t value)
{
	put_little_endian(buffer, value, sizeof(value));
}

void buffer_put_u32(struct buffer *buffer, uint32_t value)
{
	put_little_endian(buffer, value, sizeof(value));
}

void buffer_put_u64(struct buffer *buffer, uint64_t value)
{
	put_little_endian(buffer, value, sizeof(value));
}

void buffer_put_varint(struct buffer *buffer, uint64_t value)
{
	uint8_t *next = buffer_grow(buffer, LONGEST_VARINT);

	for (; value >= 0x80; value >>= 7)
		*next++ = value | 0x80;
	*next++ = value;
	buffer->size = (size_t)(next - buffer->bytes);
}

void buffer_put_zigzag(struct buffer *buffer, int64_t value)
{
	buffer_put_varint(buffer, ((uint64_t)value << 1) ^ -(uint64_t)(value < 0));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_ARGUMENTS(format);

	buffer_put(buffer, text, strlen(text));
}

const char *buffer_text(struct buffer *buffer)
{
	buffer_put_u8(buffer, 0);
	buffer->size--;
	return (const char *)buffer->bytes;
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){0};
}
