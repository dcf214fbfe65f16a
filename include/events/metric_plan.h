/* What to open on this machine for the metrics that were asked for. */
#pragma once

#include "events/metric.h"
#include "events/probe.h"

struct metric_plan {
	struct string_list events;	 /* each a value of -e, in the arena of the probe's PMUs */
	const char *missing;		 /* the requested names that no core can serve, or NULL */
	size_t counters, usual_counters; /* set where a core has fewer than it should */
};

/* Fails, with the cause, if no metric can be had. The caller frees the list. */
struct error *metrics_plan(const struct probe *probe, const struct metric_request *request,
			   struct metric_plan *plan);

/* The metrics that one core PMU, which may be NULL, can count. */
void metrics_on_pmu(const struct probe *probe, const struct pmu *pmu,
		    const struct metric_request *request, struct metric_set *set);

/* The same for a core that is not here. */
void metrics_on_table(const struct core_table *table, const struct metric_request *request,
		      struct metric_set *set);
