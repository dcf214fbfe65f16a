/* What `report` shows of each event, whatever the format. */
#pragma once

#include "profile/call_tree.h"
#include "profile/histogram.h"
#include "profile/timeline.h"

struct report_options {
	enum report_view {
		VIEW_OVERVIEW, /* the hottest functions and program counters */
		VIEW_HISTOGRAM,
		VIEW_HEAT, /* a histogram by card or by data card, in address order */
		VIEW_CALLERS,
		VIEW_CALLEES,
		VIEW_TIMELINE,
	} view;
	unsigned keys;
	bool inclusive, for_people;
	bool by_self; /* inclusive rows too are ordered by their own weight */
	bool folds;   /* a tree's recursion and start-up frames */
	uint64_t card_size;
	uint64_t top; /* rows, or in a tree the children of each node; 0 for no limit */
	double percent_limit;

	/* With either of these a histogram is of all events, and ranked by `first_event`. */
	const struct sampled_metrics *metrics;
	bool side_by_side;
	uint32_t first_event;
};

/* How many cards hold a share of the weight. */
struct working_set {
	unsigned percent;
	size_t cards;
};

struct report_section {
	uint32_t event;
	struct histogram *histogram; /* unless it is a tree or a timeline */
	struct histogram *pcs;	     /* in the overview */
	struct call_tree *tree;
	struct timeline *timeline;
	struct working_set working_sets[3]; /* zero unless the rows are cards */
};

struct report {
	struct profile *profile;
	struct report_options options;
	ARRAY(struct report_section)
	sections; /* one for each selected event, unless they share a table */
};

struct report *report_create(struct profile *profile, const struct report_options *options);

/* Whether callers can have rows of their own, so that inclusive shares say something. */
bool report_has_callers(const struct profile *profile, unsigned keys);

/* How many of a histogram's first rows are within the limits. */
size_t report_row_count(const struct report *report, const struct histogram *histogram);

/* Completes the warnings, given that at most `most_rows` of each histogram will be shown. */
void report_explain(const struct report *report, size_t most_rows);

/* All runs as one: times add up, a failure wins, and a name in which they differ is unknown. */
struct run report_merged_run(const struct report *report);

/* The share of the elapsed time that the CPU time leaves over; 0 if that is unknown. */
double report_waiting_percent(const struct report *report);

void report_destroy(struct report *report);
DEFINE_AUTO(report)
