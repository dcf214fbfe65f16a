/* What `stat` prints: once at the end, or once for each interval. */
#pragma once

#include <stdio.h>

#include "profile/metrics.h"

struct stat_report {
	const char *command;
	const struct count_series *series;
	const struct metric_results *metrics; /* of -M; may be empty */
	const char *target; /* what to put after a command to measure the same again */
	const struct warnings *warnings;
	int exit_status;    /* NO_EXIT_STATUS while the target runs */
	bool ended_command; /* so that status is not its own */
	bool is_repeated;   /* show the spread and the number of runs */
	bool is_interval;
	bool is_saved;	  /* from a file, which need not tell the time */
	bool is_first;	  /* and so needs any heading */
	uint64_t time_ns; /* at the end of an interval, since the start */
};

/* The figure beside a row, unless it is among those that were asked for. */
static inline bool stat_metric_beside(const struct stat_report *report, const struct count *count,
				      struct metric_result *result)
{
	return metric_of(report->series, count, result) &&
	       !metric_results_have(report->metrics, result->metric.kind);
}

void stat_print_text(FILE *out, const struct stat_report *report);
void stat_print_json(FILE *out, const struct stat_report *report);
void stat_print_csv(FILE *out, const struct stat_report *report);

/* The columns of `perf stat -x`. */
void stat_print_separated(FILE *out, const struct stat_report *report, const char *separator);
