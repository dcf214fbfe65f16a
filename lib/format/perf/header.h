/* The header of a file-mode perf.data, and the sections that it points to. */
#pragma once

#include "base/input.h"
#include "description.h"

struct perf_header {
	struct perf_section events;
	struct perf_section data; /* an unfinished file's reaches to its end */
	uint64_t event_size, features[PERF_FEATURE_BITS / 64];
	struct error *damage; /* why the file is not whole, or NULL; the caller frees it */
};

/* `fields` are the file's first bytes. Refuses the kinds of file that cannot be read. */
struct error *perf_header_parse(struct cursor fields, struct perf_header *header);

/* Reads everything but the records from `fd`, which it does not move. */
struct error *perf_header_read_sections(int fd, struct perf_header *header,
					struct perf_description *description);

/*
 * Gives a seekable copy of `input` in a nameless temporary file. Build IDs and names come after the
 * records, but are needed before them.
 */
struct error *perf_spool(struct input *input, struct input **copy);
