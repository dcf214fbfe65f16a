/* What `stat` prints: once at the end, or once for each interval. */
#pragma once

#include <stdio.h>

#include "profile/metrics.h"

struct stat_report {
	const char *command;
	const struct count_series *series;
	const struct warnings *warnings;
	int exit_status;  /* NO_EXIT_STATUS while the target runs */
	bool is_repeated; /* show the spread and the number of runs */
	bool is_interval;
	bool is_first;	  /* and so needs any heading */
	uint64_t time_ns; /* at the end of an interval, since the start */
};

void stat_print_text(FILE *out, const struct stat_report *report);
void stat_print_json(FILE *out, const struct stat_report *report);
void stat_print_csv(FILE *out, const struct stat_report *report);

/* The columns of `perf stat -x`. */
void stat_print_separated(FILE *out, const struct stat_report *report, const char *separator);
