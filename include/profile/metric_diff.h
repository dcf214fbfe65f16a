/* Compares the metrics of two sides: in all and, for recordings, by function. */
#pragma once

#include "profile/change.h"
#include "profile/metrics.h"
#include "profile/sampled_metrics.h"

struct metric_change {
	const struct metric_kind *kind;
	struct estimate sides[SIDE_COUNT];
};

struct metric_diff_row {
	const char *function, *module; /* NULL for the whole */
	const char *core_type;	       /* NULL unless kinds of core have their own formulas */
	double percent;		       /* of the first event, on the side where it is more */
	ARRAY(struct metric_change) changes;
};

/* Zeroed is empty. It needs nothing that it was given afterwards. */
struct metric_diff {
	ARRAY(const struct metric_kind *) columns;
	ARRAY(struct metric_diff_row) rows;
	struct warnings warnings;
	bool is_damaged;
	struct map row_numbers;
	struct string_pool strings;
};

void metric_diff_add_profile(struct metric_diff *diff, enum side side, struct profile *view,
			     const struct sampled_metrics *metrics);
void metric_diff_add_counts(struct metric_diff *diff, enum side side,
			    const struct count_series *series,
			    const struct metric_results *results);

/* Orders the rows: the whole, then the heaviest functions. */
void metric_diff_finish(struct metric_diff *diff);

/* Its sides are NaN where the row has no value. */
struct metric_change metric_diff_change(const struct metric_diff_row *row,
					const struct metric_kind *kind);

/* More than the noise of sampling explains. Counts have no such measure, so never for those. */
bool metric_change_is_significant(const struct metric_change *change);

void metric_diff_free(struct metric_diff *diff);
