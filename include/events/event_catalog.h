/* The events that have names, and what this user can do with each on this machine. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "events/metric.h"
#include "model/event.h"

struct listed_event {
	const char *name, *alias;
	const char *pmu; /* "software", "hardware", "cache", a PMU's name or a core's */
	uint64_t code;
	const char *description; /* NULL if unknown */
	bool can_count, can_sample;
	bool needs_cpus; /* only with -a or -C */
	enum event_scope scope;
	const char *reason; /* why it cannot be counted, or not sampled */
};

struct listed_metric {
	struct metric metric;
	const char *core; /* its PMU, where the machine has several kinds; else NULL */
};

/* Zeroed is empty. The entries of a PMU are together. */
struct event_catalog {
	ARRAY(struct listed_event) entries;
	ARRAY(struct listed_metric) metrics; /* by core, then by group */
	const char *cpu_name;		     /* may be NULL */
	const char *core;		     /* the table that was asked for, or NULL */
	const char *narrowed_remedy;	     /* set if this user is confined to user code */
	const char *tracepoints_refusal;     /* why they could not be searched */
	struct arena arena;
};

/*
 * Tries each event whose name or PMU holds `pattern`, or matches it as a glob. With `core`, the
 * events are those of that core's table. Either may be NULL. Without a pattern, the
 * thousands of tracepoints are left out.
 */
struct error *event_catalog_read(const char *core, const char *pattern,
				 struct event_catalog *catalog);

void event_catalog_free(struct event_catalog *catalog);
