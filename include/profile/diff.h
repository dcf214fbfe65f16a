/* Compares two sets of recordings by function, or two results of `stat` by event. */
#pragma once

#include "format/stat_file.h"
#include "profile/change.h"
#include "profile/filter.h"

struct diff_row {
	const char *name, *label, *module; /* the name in full, and as people are shown it */
	uint32_t id;
	uint64_t address;
	struct change change;
	bool significant; /* more than noise explains, given how many rows were looked at */
	bool failed;
	bool moved;	    /* it grew by more than the limit, but its callers did not */
	bool lacks_callers; /* it grew that much, and they are not known */
	bool is_inlined;
};

/* The largest change first; ties by name, then address. */
struct diff_rows {
	struct diff_row *items;
	size_t count, capacity;
};

struct diff_event {
	const char *name, *unit;
	bool has_side[SIDE_COUNT];  /* every run there measured it */
	struct diff_row total;	    /* without names; of a side that it lacks, 0 */
	struct diff_rows symbols;   /* what the gate judges */
	struct diff_rows functions; /* if they were asked for */
};

struct diff_side {
	const char *path;    /* as the user gave it */
	const char *command; /* NULL if unknown */
	uint32_t runs;
	double elapsed_ns; /* their mean; 0 if unknown */
};

enum gate {
	GATE_NONE,
	GATE_PASS,
	GATE_FAIL,
	GATE_INCONCLUSIVE
};

/* All but `tables` is the result, after diff_finish(). Strings last as long as the diff. */
struct diff {
	struct diff_side sides[SIDE_COUNT];
	bool by_function, of_counts, is_damaged;
	double rate_ns; /* if not 0, durations were chosen, and all weights are per this much time
			 */
	ARRAY(struct diff_event) events;
	struct warnings warnings;
	struct string_list doubts; /* why the sides cannot be compared, or a gate cannot tell */
	enum gate gate;
	double gate_percent;
	struct diff_tables *tables;
};

struct diff *diff_create(const char *old_path, const char *new_path, bool by_function);

/* Adds a view of one run, all of OLD's before NEW's. The profile is not needed afterwards. */
struct error *diff_add_profile(struct diff *diff, enum side side, struct profile *profile);

/* Adds a whole side, with the events that the filter selects. */
struct error *diff_add_counts(struct diff *diff, enum side side, const struct stat_file *file,
			      const struct filter *filter);

void diff_finish(struct diff *diff);

/* After diff_finish(): sets the gate, which growth by over `percent` of OLD's total fails. */
void diff_judge(struct diff *diff, double percent);

static inline bool diff_event_is_paired(const struct diff_event *event)
{
	return event->has_side[SIDE_OLD] && event->has_side[SIDE_NEW];
}

static inline const struct diff_rows *diff_shown_rows(const struct diff *diff,
						      const struct diff_event *event)
{
	return diff->by_function ? &event->functions : &event->symbols;
}

/* An amount as a percentage of OLD's total; NAN if that is 0. */
double diff_percent(const struct diff_event *event, double amount);

void diff_destroy(struct diff *diff);
DEFINE_AUTO(diff)
