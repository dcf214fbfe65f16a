/* A metric of some samples, and how far to trust it. */
#include <math.h>

#include "base/text.h"
#include "profile/sampled_metrics.h"

/* Of an event that is divided by. Any other may have none, since it may just be rare. */
#define FEWEST_SAMPLES 30
/* Top-down shares are differences of large counts, so they need more. */
#define LARGEST_ERROR_POINTS 10

static const struct estimate no_estimate = {NAN, NAN};

const struct metric *sampled_core_metric(const struct sampled_core *core,
					 const struct metric_kind *kind)
{
	array_for_each(metric, &core->set.metrics)
		if (metric->kind == kind)
			return metric;
	return NULL;
}

/* For choice one that is tied to the core, unless it is to pair with a software event. */
static uint32_t find_event(const struct sampled_core *core, const struct metric *metric,
			   const char *name)
{
	bool wants_tied = !metric_has_software_event(metric);
	uint32_t found = UINT32_MAX;

	for (uint32_t i = 0; i < core->canonical.count; i++)
		if (!text_compare(core->canonical.items[i], name) &&
		    (found == UINT32_MAX || (core->is_tied.items[i] == wants_tied &&
					     core->is_tied.items[found] != wants_tied)))
			found = i;
	return found;
}

/*
 * Events that took turns on the counters each saw part of the time. Of one that is tied to a kind
 * of core that part is unknown, but its running time can be set against another's.
 */
static double scale_of(const struct event_totals *totals, bool all_are_tied)
{
	if (!totals->running_ns)
		return 1;
	return (all_are_tied ? 1e9 : (double)totals->enabled_ns) / (double)totals->running_ns;
}

struct estimate sampled_core_estimate(const struct sampled_metrics *metrics,
				      const struct sampled_core *core,
				      const struct metric_kind *kind,
				      const struct event_share *by_event)
{
	const struct metric *metric = sampled_core_metric(core, kind);
	const struct event *events = metrics->profile->recording->events.items;
	double counts[MOST_METRIC_EVENTS], variances[MOST_METRIC_EVENTS];
	uint32_t indexes[MOST_METRIC_EVENTS];
	bool all_are_tied = true;
	struct estimate estimate;

	for (size_t i = 0; metric && i < metric->event_count; i++) {
		indexes[i] = find_event(core, metric, metric->events[i].name);
		all_are_tied &=
			core->is_tied.items[indexes[i]] && events[indexes[i]].totals.running_ns;
	}
	for (size_t i = 0; metric && i < metric->event_count; i++) {
		struct event_share share = by_event[indexes[i]];
		const struct event_totals *totals = &events[indexes[i]].totals;

		if ((metric->events[i].is_divisor && share.samples < FEWEST_SAMPLES) ||
		    (totals->enabled_ns && !totals->running_ns))
			return no_estimate;
		counts[i] = (double)share.weight * scale_of(totals, all_are_tied);
		variances[i] = share.samples ? counts[i] * counts[i] / (double)share.samples : 0;
	}
	if (!metric || metric_evaluate(metric, counts, &estimate.value))
		return no_estimate;
	estimate.error = metric_error(metric, counts, variances);
	return kind->unit == UNIT_PERCENT && estimate.error > LARGEST_ERROR_POINTS ? no_estimate
										   : estimate;
}

struct estimate sampled_row_estimate(const struct sampled_metrics *metrics,
				     const struct metric_kind *kind, const struct row *row)
{
	array_for_each(core, &metrics->cores)
		if (metrics->cores.count == 1 ||
		    (*core)->type == tally_core_type(metrics->profile, row->tally))
			return sampled_core_estimate(metrics, *core, kind, row->by_event);
	return no_estimate;
}
