/* What a diff keeps of its inputs until they are all read. */
#pragma once

#include "profile/diff.h"
#include "profile/lineage.h"

/* The chance of a false alarm that the total is allowed, and again all functions together. */
#define FALSE_ALARM_CHANCE 0.0025

/* A function's weight in one run. */
struct measurement {
	const char *name, *module;
	uint64_t address;
	uint32_t event, lineage, run;
	enum side side;
	bool is_named, has_address;
	double weight, weight_squares;
};

/* Beside each of the diff's events. */
struct event_series {
	const char *scope;
	uint32_t last_run;
	struct series total[SIDE_COUNT];
	const char *uncounted[SIDE_COUNT]; /* the status from stat, where it gave no count */
	double unseen_percent; /* the most that one run lost, or spent without a counter */
};

struct diff_tables {
	struct string_pool strings;
	struct lineages *lineages;
	ARRAY(struct measurement) measurements; /* by run */
	ARRAY(struct event_series) events;
	struct warnings warnings[SIDE_COUNT];
	uint32_t run; /* counts the inputs of both sides, from 1 */
};

PRINTF_LIKE(2) void diff_add_doubt(struct diff *diff, const char *format, ...);

/* Makes the events' rows from the measurements. */
void diff_make_rows(struct diff *diff);
