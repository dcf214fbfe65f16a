/* Reads the JSON that `stat` writes. */
#pragma once

#include "base/arena.h"
#include "base/input.h"
#include "model/warning.h"

#define STAT_FILE_LIMIT (16U << 20)

/* An event, summed over CPUs or threads where the file has it by those. */
struct stat_count {
	const char *name, *scope, *unit, *status;
	bool is_counted;
	double mean, stddev;
	uint32_t runs;
};

struct stat_file {
	const char *command; /* NULL if unknown */
	int exit_status;     /* 0 if unknown */
	ARRAY(struct stat_count) counts;
	struct warnings warnings;
	struct arena arena;
};

/* Whether the input starts as text, which no recording does. Consumes nothing. */
struct error *stat_file_detect(struct input *input, bool *is_text);

/* Errors say the cause, but not the path. */
struct error *stat_file_read(struct input *input, struct stat_file **file);

void stat_file_destroy(struct stat_file *file);
DEFINE_AUTO(stat_file)
