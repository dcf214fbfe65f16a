/* The counts and times of one run of `stat`, or the mean of several. */
#pragma once

#include "capture/counts.h"

/* Zeroed is empty. */
struct count_series {
	struct counts counts;
	unsigned runs;
	double elapsed_ns, elapsed_squared_error;
	double user_ns, system_ns;
	bool has_cpu_time;
};

/* Every run must have the same rows. The first is taken over, and leaves `counts` empty. */
struct error *count_series_add(struct count_series *series, struct counts *counts,
			       const struct capture_outcome *outcome);

/* The spread between runs; NaN for fewer than two. */
double standard_deviation(double squared_error, unsigned runs);

void count_series_free(struct count_series *series);
