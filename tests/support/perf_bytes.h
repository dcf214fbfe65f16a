/* Lays out perf's records by hand in either byte order, without armprof's own writer. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>

#include "base/buffer.h"

struct perf_bytes {
	struct buffer buffer;
	bool big_endian;
	size_t record_start;
};

/* On a local. */
#define AUTO_PERF_BYTES AUTO_BUFFER

/* Each value takes `size` bytes. */
void perf_bytes_put(struct perf_bytes *bytes, size_t size, const uint64_t *values, size_t count);

#define PUT_VALUES(bytes, size, ...)                                                               \
	perf_bytes_put(bytes, size, (const uint64_t[]){__VA_ARGS__},                               \
		       COUNT_OF(((const uint64_t[]){__VA_ARGS__})))
#define PUT32(bytes, ...) PUT_VALUES(bytes, 4, __VA_ARGS__)
#define PUT64(bytes, ...) PUT_VALUES(bytes, 8, __VA_ARGS__)

/* Terminated, and padded to eight bytes. */
void perf_bytes_text(struct perf_bytes *bytes, const char *text);

void perf_bytes_begin(struct perf_bytes *bytes, uint32_t type, uint16_t misc);

/* Fills in the size of the record begun last. */
void perf_bytes_end(struct perf_bytes *bytes);

#define PUT_RECORD(bytes, type, misc, ...)                                                         \
	(perf_bytes_begin(bytes, type, misc), PUT64(bytes, __VA_ARGS__), perf_bytes_end(bytes))
