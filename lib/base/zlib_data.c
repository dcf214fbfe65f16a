#include "base/zlib_data.h"

#include <zlib.h>

/* The best that deflate can do, so a larger claim is refused before any memory is spent on it. */
#define HIGHEST_RATIO 1032

struct error *zlib_data_inflate(const void *bytes, size_t size, size_t inflated_size,
				struct buffer *out)
{
	uLongf made = inflated_size;

	if (inflated_size / HIGHEST_RATIO > size)
		return error_new("zlib: %zu bytes cannot hold %zu", size, inflated_size);

	int result = uncompress(buffer_grow(out, inflated_size), &made, bytes, size);

	if (result == Z_MEM_ERROR)
		memory_exhausted();
	if (result == Z_OK && made == inflated_size)
		return NULL;
	out->size -= inflated_size;
	return error_new("zlib: damaged data");
}
