/* zlib's own stream format, in which ELF files compress their sections. */
#pragma once

#include "base/buffer.h"

/* Appends the contents of a stream that must hold exactly `inflated_size` bytes. */
struct error *zlib_data_inflate(const void *bytes, size_t size, size_t inflated_size,
				struct buffer *out);
