/* Metrics of any part of a profile, from the samples of several events. */
#pragma once

#include "events/metric.h"
#include "profile/histogram.h"

/* Zeroed asks for what was recorded with -M. */
struct metric_choice {
	const char *text;	       /* the value of -M, which may be "none" */
	const struct core_table *core; /* for recordings that do not tell theirs */
};

struct sampled_metrics {
	const struct profile *profile;
	ARRAY(const struct metric_kind *) columns;
	ARRAY(struct sampled_core *) cores; /* one, unless their formulas differ */
	struct string_list notes;	    /* sentences on what is missing */
	struct string_pool strings;
};

/* One kind of core's formulas. */
struct sampled_core {
	const char *type; /* as tally_core_type() gives it; NULL if it stands for all */
	struct metric_core kind;
	struct metric_set set;
	ARRAY(const char *) canonical; /* by event; NULL for one that is of no use here */
	ARRAY(bool) is_tied;	       /* by event: it was sampled on this kind alone */
	struct event_share *whole;     /* by event: all of the view's samples on this kind */
};

/* NaN if there are too few samples for one. */
struct estimate {
	double value, error;
};

bool sampled_metrics_are_wanted(const struct recording *recording,
				const struct metric_choice *choice);

/* Leaves `*metrics` NULL if none were asked for or recorded. The view must outlive it. */
struct error *sampled_metrics_create(const struct profile *view, const struct metric_choice *choice,
				     struct sampled_metrics **metrics);

/* Keys that rows need for their metrics to mean something. */
static inline unsigned sampled_metrics_keys(const struct sampled_metrics *metrics)
{
	return metrics && metrics->cores.count > 1 ? BIT(KEY_CORE_TYPE) : 0;
}

/* NULL if that kind of core lacks it. */
const struct metric *sampled_core_metric(const struct sampled_core *core,
					 const struct metric_kind *kind);

struct estimate sampled_core_estimate(const struct sampled_metrics *metrics,
				      const struct sampled_core *core,
				      const struct metric_kind *kind,
				      const struct event_share *by_event);

/* Of a histogram with `all_events` and those keys. */
struct estimate sampled_row_estimate(const struct sampled_metrics *metrics,
				     const struct metric_kind *kind, const struct row *row);

void sampled_metrics_destroy(struct sampled_metrics *metrics);
DEFINE_AUTO(sampled_metrics)
