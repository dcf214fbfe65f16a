/* What a file is, by its first bytes. */
#pragma once

#include <stddef.h>

#define RECORDING_MAGIC "\211ARMPROF"
#define PERF_MAGIC "PERFILE2" /* as a little-endian machine writes it */
#define PERF_SWAPPED_MAGIC "2ELIFREP"
#define PERF_OBSOLETE_MAGIC "PERFFILE"

/* In a perf.data that armprof has exported, between the header and what that refers to. */
#define PERF_EXPORT_MARK "\211ARMEXPT"
#define PERF_EXPORT_MARK_OFFSET 104

/* No more than this is looked at. */
#define CONTENT_PEEK_SIZE 64

enum content {
	CONTENT_EMPTY,
	CONTENT_RECORDING,
	CONTENT_PERF_DATA,
	CONTENT_ELF,
	CONTENT_TEXT,
	CONTENT_BINARY
};

enum content content_detect(const void *bytes, size_t size);
