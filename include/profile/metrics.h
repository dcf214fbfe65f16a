/* The metrics that follow from the counts of `stat`. */
#pragma once

#include "profile/count_series.h"

struct metric_result {
	struct metric metric;
	const struct count *lead; /* its first event, which gives its CPU or thread */
	const struct counted_core
		*core; /* NULL if it is of all kinds of core, or of an unknown one */
	double value;
	const char *withheld; /* why there is no value */
	bool is_impossible;   /* the cause is in the counts themselves */
};

/* Zeroed is empty. */
struct metric_results {
	ARRAY(struct metric_result) all; /* by CPU or thread, then by core */
	struct string_list notes;	 /* sentences on what is missing */
	const struct metric_result *largest_cost;
	struct arena arena;
};

/* The figure that stands beside one row, from the rows of its scope, CPU, thread and core type. */
bool metric_of(const struct count_series *series, const struct count *count,
	       struct metric_result *result);

/* The results borrow from `series`. */
void metrics_work_out(const struct count_series *series, const struct metric_request *request,
		      struct metric_results *results);

bool metric_results_have(const struct metric_results *results, const struct metric_kind *kind);
void metric_results_free(struct metric_results *results);
