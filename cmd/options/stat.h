/* The options of stat. */
#pragma once

#include "measure.h"

struct stat_options {
	struct capture_options capture;
	uint64_t runs; /* 0 without -r */
	uint64_t interval_ns;
	const char *path, *separator;
	enum output_format format;
	bool append;
	const char *input, *core; /* for saved counts */
};

/* Its input is a zeroed struct stat_options. Parse with ARGP_IN_ORDER. */
extern const struct argp stat_argp;
