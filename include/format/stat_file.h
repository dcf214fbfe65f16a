/* Reads saved counts: the JSON that `stat` writes, or what `perf stat` prints. */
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
	const char *canonical, *pmu;	 /* NULL unless the file tells them beside the name */
	uint32_t group;			 /* the same for events that ran together */
	uint64_t enabled_ns, running_ns; /* 0 if unknown */
};

/* What one kind of core, `count.pmu`, added to an event. */
struct stat_part {
	size_t whole; /* its index */
	struct stat_count count;
};

struct stat_core {
	const char *pmu, *name; /* either may be NULL */
	unsigned slots;
};

struct stat_file {
	const char *command; /* NULL if unknown */
	int exit_status;     /* 0 if unknown */
	ARRAY(struct stat_count) counts;
	ARRAY(struct stat_part) parts;
	ARRAY(struct stat_core) cores;
	double elapsed_ns; /* 0 if unknown */
	bool is_from_perf;
	struct warnings warnings;
	struct arena arena;
};

/* Whether the input starts as text, which no recording does. Consumes nothing. */
struct error *stat_file_detect(struct input *input, bool *is_text);

/* Errors say the cause, but not the path. */
struct error *stat_file_read(struct input *input, struct stat_file **file);

/* The same, but it takes what `perf stat` prints too. */
struct error *stat_file_read_any(struct input *input, struct stat_file **file);

void stat_file_destroy(struct stat_file *file);
DEFINE_AUTO(stat_file)
