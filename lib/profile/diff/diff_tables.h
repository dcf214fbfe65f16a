/* What a diff keeps of its inputs until they are all read. */
#pragma once

#include "profile/diff.h"
#include "profile/lineage.h"

/* The chance of a false alarm that the total is allowed, and again all functions together. */
#define FALSE_ALARM_CHANCE 0.0025

/* A change must be this many standard errors to be told from none. */
#define ERRORS_TO_SEE 2

struct diff_run {
	enum side side;
	double elapsed_ns, cpu_ns; /* 0 if unknown */
	double kept_ns;		   /* the part of the elapsed time that --time keeps */
	bool duration_chosen;
	double scale; /* of its weights, set by diff_finish() */
};

/* Some of one run's samples of one event. */
struct portion {
	uint32_t event, run;
	double weight, weight_squares, wait_squares;
};

/* Its waits are taken to be of one length. */
static inline double tally_wait_squares(const struct tally *tally)
{
	return tally->state > STATE_RUNNING ? (double)tally->weight * (double)tally->weight /
						      (double)MAX(tally->samples, 1)
					    : 0;
}

/* A symbol in one run, or the part of a function of the source that lies in one symbol. */
struct code_weight {
	struct portion own;
	const char *name, *short_name, *label, *module;
	uint64_t address;
	uint32_t lineage;
	uint32_t host; /* the index of the symbol's measurement */
	uint32_t row;  /* equal for measurements of one thing; set by diff_make_rows() */
	bool is_function, is_inlined, is_named, has_address;
	bool has_samples; /* else it is only a caller */
};

/* A run's stacks, by symbol. Below FIRST_CALL, a caller stands for how the chain ends. */
struct call {
	uint32_t caller, measurement;
};

enum {
	CALLERS_COMPLETE,
	CALLERS_UNKNOWN,
	FIRST_CALL
};

struct sampled_call {
	struct portion own;
	uint32_t call;
};

struct run_total {
	struct portion kept;
	double unseen; /* the weight that was lost */
};

/* Beside each of the diff's events. */
struct event_series {
	const char *scope;
	struct event described;
	uint32_t last_run;
	struct series total[SIDE_COUNT];
	const char *uncounted[SIDE_COUNT]; /* the status from stat, where it gave no count */
	double unseen_percent; /* the most that one run lost, or spent without a counter */
};

/* All lists are in order of run. */
struct diff_tables {
	struct string_pool strings;
	struct lineages *lineages;
	ARRAY(struct diff_run) runs;
	ARRAY(struct run_total) totals;
	ARRAY(struct code_weight) measurements;
	struct intern_table calls;
	ARRAY(struct sampled_call) sampled;
	ARRAY(struct event_series) events;
	struct warnings warnings[SIDE_COUNT];
	size_t row_count;
};

static inline const char *diff_keep(struct diff *diff, const char *text)
{
	return string_pool_add(&diff->tables->strings, text);
}

static inline void diff_add_doubt_text(struct diff *diff, const char *text)
{
	const char *doubt = diff_keep(diff, text);

	array_for_each(known, &diff->doubts)
		if (*known == doubt)
			return;
	array_push(&diff->doubts, doubt);
}

#define diff_add_doubt(diff, ...)                                                                  \
	({                                                                                         \
		AUTO_FREE char *doubt_ = must_asprintf(__VA_ARGS__);                               \
		diff_add_doubt_text(diff, doubt_);                                                 \
	})

/* Sums portions, which must come in order of run, into both sides' series. Zeroed is empty. */
struct accumulator {
	struct series series[SIDE_COUNT];
	uint32_t last_run;
	double in_last_run;
};

void accumulate(struct accumulator *sum, const struct diff_tables *tables,
		const struct portion *portion);

/* With the runs, the periods and the losses of the event's total. */
struct change accumulated_change(const struct accumulator *sum, const struct event_series *event);

/* Adds the samples of a view's event as the latest run's, and as the diff's event `index`. */
void diff_measure(struct diff *diff, const struct profile *view, uint32_t event, uint32_t index,
		  const uint32_t *lineages);

/* Makes the events' rows from the measurements. */
void diff_make_rows(struct diff *diff);

/* How much of a symbol's growth its callers share. */
struct attribution {
	double growth, error;
	double without_callers; /* its growth in samples that have no whole chain to tell by */
};

struct caller_table;

struct caller_table *caller_table_create(const struct diff_tables *tables);
struct attribution caller_table_attribute(const struct caller_table *table, uint32_t event,
					  uint32_t row);
void caller_table_destroy(struct caller_table *table);
DEFINE_AUTO(caller_table)
