/* Which samples a profile keeps. A zeroed filter keeps all. */
#pragma once

#include <regex.h>

#include "base/parse.h"
#include "profile/profile.h"

struct time_bound {
	enum {
		TIME_OPEN,
		TIME_STAMP,
		TIME_OFFSET /* from the start of the sample's run */
	} kind;
	uint64_t ns;
};

struct pattern {
	char *text;
	regex_t regex;
	char *fault; /* why there is no `regex`; the text must then be a function's name */
	bool names_truncation; /* it is meant for the [truncated] frame too */
	bool drops;
};

/*
 * Names are kept as they were typed. A name can hold commas and spaces, so one is taken as a list
 * only if the recording has nothing of that whole name.
 */
struct filter {
	struct string_list events, comms, modules, symbols;
	struct id_list pids, tids, cpus;
	unsigned states; /* a bit for each enum thread_state */
	struct time_bound from, to;
	ARRAY(struct pattern *) patterns;
	bool relative; /* percentages refer to the samples that are kept */
};

/* "A,B": timestamps in seconds or offsets such as +2s. Either may be empty. */
struct error *filter_set_time(struct filter *filter, const char *text);

/* Adds those of a list such as "blocked,runnable". */
struct error *filter_add_states(struct filter *filter, const char *text);

/* Keeps, or with `drops` leaves out, the samples with a frame whose name matches. */
void filter_add_pattern(struct filter *filter, const char *text, bool drops);

/* Whether it keeps any moment from `first` to `last`. */
bool filter_keeps_time(const struct filter *filter, uint64_t first, uint64_t last,
		       uint64_t run_start);

/* How much of a run's time it keeps. */
uint64_t filter_kept_time(const struct filter *filter, uint64_t run_start, uint64_t duration_ns);

/* Whether it keeps any of the sample's time. One that has a length is cut to that. */
bool filter_cut_sample(const struct filter *filter, struct sample *sample, uint64_t run_start);

/* Marks the events of `names` that the filter selects. Naming one that is absent is an error. */
struct error *filter_select_events(const struct filter *filter, const struct string_list *names,
				   bool *selected);

/* It asks for more than events. */
bool filter_needs_samples(const struct filter *filter);

void filter_free(struct filter *filter);

/* The filter but for time and events, worked out for what a recording holds now. */
struct selection;

struct selection *selection_create(const struct filter *filter, struct profile *profile);
struct error *selection_check(const struct selection *selection);
bool selection_keeps(const struct selection *selection, uint32_t thread, uint32_t cpu,
		     uint32_t stack, enum thread_state state);
void selection_destroy(struct selection *selection);
DEFINE_AUTO(selection)
