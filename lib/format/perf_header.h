/* The header of a file-mode perf.data, and the sections that it points to. */
#pragma once

#include "base/input.h"
#include "perf_description.h"

struct perf_header {
	struct perf_section data; /* an unfinished file's reaches to its end */
	struct error *damage;	  /* why the file is not whole, or NULL; the caller frees it */
};

/* Reads everything but the records from `fd`, which it does not move. */
struct error *perf_header_read(int fd, struct perf_description *description,
			       struct perf_header *header);

/*
 * Gives a seekable copy of `input` in a nameless temporary file. Build IDs and names come after the
 * records, but are needed before them.
 */
struct error *perf_spool(struct input *input, struct input **copy);
