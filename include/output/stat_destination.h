/* Where `stat` prints. A file is opened before the workload starts, but changed only after. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

/* Zeroed is closed. */
struct stat_destination {
	FILE *stream;
	const char *path;
	bool was_created, must_empty, is_used;
};

/* NULL is standard error and "-" standard output. */
struct error *stat_destination_open(struct stat_destination *file, const char *path, bool append);

/* The stream for a result. The first call empties the file, unless it is appended to. */
FILE *stat_destination_use(struct stat_destination *file);

struct error *stat_destination_flush(struct stat_destination *file);

/* Removes a file that was created and never used. */
struct error *stat_destination_close(struct stat_destination *file);
