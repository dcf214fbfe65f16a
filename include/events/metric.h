/* Figures that follow from events: which there are, and their formulas on each core. */
#pragma once

#include "arch/pmu_events.h"
#include "base/parse.h"

#define MOST_METRICS 64 /* kinds of them */
#define MOST_METRIC_EVENTS 8
#define METRIC_ELAPSED "elapsed" /* stands in a formula like an event */

enum metric_unit {
	UNIT_RATIO,
	UNIT_PERCENT,
	UNIT_GHZ,
	UNIT_PER_THOUSAND, /* instructions */
	UNIT_PER_MS
};

/* How directly a metric tells where the time goes. Only those of one rank can be compared. */
enum cost_rank {
	COST_NONE,
	COST_REMARK,
	COST_OF_MISSES,
	COST_OF_CYCLES
};

/* What to say where a metric is the largest. */
struct metric_cost {
	enum cost_rank rank;
	unsigned weight; /* among its rank: for misses, the cycles that one usually takes */
	const char *cause;
	const char *next; /* a command of armprof's, without its target */
};

struct metric_kind {
	const char *name;    /* "instructions-per-cycle" */
	const char *heading; /* of its column */
	enum metric_unit unit;
	const char *label;	 /* for people, after the value */
	unsigned uses;		 /* private: the groups that it is in */
	const char *formulas[5]; /* the first that a core has the events for is its own */
	struct metric_cost cost;
};

/* A metric on one core. */
struct metric {
	const struct metric_kind *kind;
	const char *group; /* that it was chosen for, or NULL */
	char formula[224];
	struct metric_event {
		char name[32];
		bool is_divisor;
	} events[MOST_METRIC_EVENTS];
	size_t event_count;
};

struct metric_core {
	const struct core_table *table; /* may be NULL */
	unsigned slots;			/* 0 if unknown */
};

/* Says which events there are to work with, by their canonical names. */
struct event_supply {
	struct metric_core core;
	bool (*has)(void *context, const char *name);
	void *context;
};

/* The values of -M. Zeroed asks for nothing. */
struct metric_request {
	const char *text; /* the names, separated by commas */
	bool for_samples; /* leave out what would take many more events to sample */
};

/* Zeroed is empty. */
struct metric_set {
	ARRAY(struct metric) metrics;
	struct string_list notes; /* sentences on what could not be had as it was asked for */
	struct string_list names; /* that were asked for; NULL once a supply has served one */
	struct arena arena;
};

/* Fails for a name that is neither a group's nor a metric's. */
struct error *metric_request_check(const char *text);

/* NULL if there is none. */
const struct metric_kind *metric_kind_named(const char *name);

/* NULL past the last. `description` may be NULL. */
const char *metric_group_at(size_t index, const char **description);

/* Adds those of the requested metrics that the supply has the events for. */
void metrics_choose(const struct metric_request *request, const struct event_supply *supply,
		    struct metric_set *set);

/* The requested names that no supply so far has served, with commas; or NULL. */
const char *metric_set_missing(struct metric_set *set);

bool metric_sets_are_alike(const struct metric_set *a, const struct metric_set *b);

void metric_set_free(struct metric_set *set);
#define AUTO_METRIC_SET __attribute__((cleanup(metric_set_free)))

/* The metric that is shown beside an event without being asked for. */
bool metric_beside(const char *event, const struct event_supply *supply, struct metric *metric);

/* The kernel counts such an event alike on every kind of core. */
bool metric_event_is_software(const char *name);
bool metric_has_software_event(const struct metric *metric);

/* The four of these share out one whole. */
bool metric_is_slot_share(const struct metric *metric);

/* Whether two canonical names are those of one event, as cycles and cpu_cycles are. */
bool metric_events_match(const char *a, const char *b);

/* `counts` has one for each of its events. Gives NULL, or why there is no value. */
const char *metric_evaluate(const struct metric *metric, const double *counts, double *value);

/* The standard error of that value, given the variance of each count. */
double metric_error(const struct metric *metric, const double *counts, const double *variances);

/* "ratio", "percent", "GHz", "per-thousand-instructions" or "per-ms". */
const char *metric_unit_name(enum metric_unit unit);
