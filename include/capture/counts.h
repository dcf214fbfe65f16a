/* What `stat` reads. */
#pragma once

#include "capture/capture.h"
#include "events/count_status.h"
#include "events/metric.h"

/* One event: in all, on one CPU or in one thread. */
struct count {
	const char *name;
	const char *canonical; /* "cycles" for "cpu-cycles:u"; NULL if it has no name */
	enum event_scope scope;
	bool counts_ns;
	const char *unit; /* set if sysfs gives one; then `mean` is in it, and `value` is not */
	enum count_status status;
	const char *reason; /* why there is no value */
	uint32_t group;	    /* the same for events that ran together */
	uint32_t cpu, tid;  /* as the counts are split */
	const char *comm;
	bool narrowed;	       /* to user code, for lack of permission */
	const char *core_type; /* if set, this row is one part of the last row without it */
	const char *pmu;       /* set if it counts on only some of the core types */
	uint64_t value, enabled_ns, running_ns;
	double mean, squared_error; /* of the value over `runs` */
	unsigned runs;		    /* that gave a value */
};

struct counted_core {
	const char *pmu; /* as rows name it; may be NULL if there is only one */
	struct metric_core kind;
};

/* Zeroed is empty. It owns its strings. Rows are in order of CPU or thread, then of event. */
struct counts {
	ARRAY(struct count) rows;
	ARRAY(struct counted_core) cores; /* of each kind, as far as they are known */
	enum count_split split;
	uint64_t duration_ns; /* for how long the events were on */
	struct string_pool strings;
};

static inline bool count_has_value(const struct count *count)
{
	return count->status <= COUNT_SCALED;
}

static inline const char *count_unit(const struct count *count)
{
	return count->unit ?: count->counts_ns ? "ns" : "count";
}

/* Whether `value` says all that `mean` does. */
static inline bool count_is_whole(const struct count *count)
{
	return !count->unit && count->mean == (double)count->value;
}

/* The part of its time in which it had a counter. */
static inline double count_running_share(const struct count *count)
{
	return count->enabled_ns ? (double)count->running_ns / (double)count->enabled_ns : 1;
}

/* "ok", "scaled", "not-counted", "not-supported" or "not-permitted". */
const char *count_status_name(enum count_status status);

/* Replaces `counts` by what was counted since the last call. It warns of shared counters. */
struct error *capture_read_counts(struct capture *capture, struct counts *counts);

void counts_free(struct counts *counts);
