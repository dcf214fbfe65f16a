/* Compression, through zstd, zlib and liblzma. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "base/cursor.h"

enum compression {
	COMPRESSION_NONE,
	COMPRESSION_GZIP,
	COMPRESSION_XZ,
	COMPRESSION_ZSTD
};

/* By the magic number; six bytes are enough. */
enum compression compression_detect(const void *bytes, size_t size);

/* Each appends one whole stream to `out`. */
struct error *compress_zstd(const void *bytes, size_t size, int level, struct buffer *out);
struct error *compress_gzip(const void *bytes, size_t size, struct buffer *out);

/* Appends the contents of whole streams to `out`, and refuses more than `limit` bytes of them. */
struct error *decompress(enum compression kind, const void *bytes, size_t size, size_t limit,
			 struct buffer *out);

/* The CRC-32 of gzip. */
uint32_t checksum_crc32(const void *bytes, size_t size);

/* Undoes streams that arrive in pieces, one after another. */
struct decompressor;

struct decompressor *decompressor_create(enum compression kind);

/* Consumes from `in` and appends to `out` until `in` is used up or `room` bytes were added. */
struct error *decompressor_run(struct decompressor *decompressor, struct cursor *in, size_t room,
			       struct buffer *out);

/* The last stream has ended properly. */
bool decompressor_is_finished(const struct decompressor *decompressor);

void decompressor_destroy(struct decompressor *decompressor);
DEFINE_AUTO(decompressor)
