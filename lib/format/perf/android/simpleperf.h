/* The header sections that Android's simpleperf adds to perf.data. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/cursor.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/string_pool.h"
#include "model/symbol_table.h"

enum simpleperf_file_type {
	SIMPLEPERF_KERNEL,
	SIMPLEPERF_KERNEL_MODULE,
	SIMPLEPERF_ELF,
	SIMPLEPERF_DEX,
};

#define SIMPLEPERF_NO_OFFSET UINT64_MAX

/* A file that samples were in, with the functions that they were in. */
struct simpleperf_file {
	const char *path;
	uint32_t type;
	uint64_t code_address; /* of its first code, as its symbols count */
	uint64_t code_offset;  /* of the same byte in the file; old versions give none */
	struct symbol_table *symbols;
};

/* A zeroed one is empty. */
struct simpleperf_sections {
	ARRAY(struct simpleperf_file) files;
	struct map file_by_path; /* index + 1 */
	bool has_notes;
	const char *event_types;     /* lines of "NAME,TYPE,CONFIG", or NULL */
	struct buffer first_records; /* the mappings that were there at the start */
};

bool simpleperf_feature_is_used(uint64_t feature);

/* Fails `contents` if the section is malformed. Strings go to `strings`. */
void simpleperf_add_feature(struct simpleperf_sections *sections, struct string_pool *strings,
			    uint64_t feature, struct cursor *contents);

/* NULL if it lists none. */
struct simpleperf_file *simpleperf_find_file(const struct simpleperf_sections *sections,
					     const char *path);
const char *simpleperf_event_name(const struct simpleperf_sections *sections,
				  struct string_pool *strings, uint32_t type, uint64_t config);

void simpleperf_sections_free(struct simpleperf_sections *sections);
