/* A sampled event, as a recording describes it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "model/warning.h"

/* Recordings store these numbers. */
enum event_scope {
	SCOPE_ALL,
	SCOPE_USER,
	SCOPE_KERNEL
};

struct event_totals {
	uint64_t count; /* what the counter read, unscaled */
	uint64_t enabled_ns, running_ns;
	uint64_t lost, throttles;
	/* The parts of `lost` for which no ring was too small. */
	uint64_t lost_in_kernel, lost_in_queue;
};

struct event {
	const char *name; /* as the user typed it */
	enum event_scope scope;
	bool counts_ns;		    /* its unit is time */
	bool has_states;	    /* it is `wall-clock`, which covers each thread's whole life */
	bool imprecise;		    /* a hardware event whose pc may lie after the cause */
	uint32_t type;		    /* as in perf_event_attr */
	uint64_t config;	    /* likewise */
	uint64_t period, frequency; /* one of them is 0 */
	const char *pmu;	    /* as sysfs names it; NULL if unknown */
	const char *unit;	    /* likewise; NULL for a plain count or a time */
	double scale;		    /* turns a count into that unit; 0 if there is none */
	const char *fields;  /* a tracepoint's format in tracefs, from "format:" on; else NULL */
	const char *metrics; /* the value of -M, if that is why it was sampled; else NULL */
	struct event_totals totals;
};

/* "all", "user" or "kernel". */
const char *event_scope_name(enum event_scope scope);

/* "ns" or "count". */
const char *event_unit(const struct event *event);

/* Whether they count the same thing, however they were spelt. Scope and rate do not matter. */
bool events_are_alike(const struct event *a, const struct event *b);

void event_totals_add(struct event_totals *sum, const struct event_totals *part);

/* Warns of what the totals show to be missing beside the `samples` that were kept. */
void event_warn_of_losses(const struct event *event, uint64_t samples, struct warnings *warnings);
