/*
 * Samples, summed. A profile that takes samples only grows. What is shown is a view: the result of
 * profile_query(), which is a profile too, and does not change.
 */
#pragma once

#include "profile/trace_keys.h"
#include "symbolize/source_functions.h"

/* Samples that agree in all of the key. */
struct tally {
	uint32_t event, thread, cpu, stack, data;
	uint32_t run;
	uint32_t state, wait; /* as in struct sample */
	uint64_t slice;	      /* when its time quantum began, in ns since the start of the run */
	uint64_t trace;	      /* the id of its values in the profile's `traces` */
	/* The key ends here. */
	uint64_t samples, weight; /* weight sums the periods */
	double weight_squares;	  /* sums their squares: the variance of `weight` */
};

struct profile_totals {
	uint64_t samples, weight; /* what percentages refer to */
	uint64_t kept_samples, kept_weight;
	uint64_t recorded_samples;
	bool selected;	  /* not left out by --event */
	bool passed_over; /* left out only because the view is of one event */
};

struct filter;

#define MOST_TIME_SLICES 1024

struct profile_options {
	struct search_paths search;
	struct symbolizer_options naming;
	bool keep_samples;
	bool native_only;		 /* leaves out the frames of interpreted code */
	bool redacts;			 /* as in struct recording */
	uint64_t time_quantum;		 /* tallies are split by time if this is not 0 */
	struct string_list trace_fields; /* tallies are split by these fields of tracepoints */
	bool fits_time_quantum;	   /* or by one that grows, so that MOST_TIME_SLICES hold all */
	const struct filter *span; /* if not NULL, samples outside its times are only counted */
};

struct profile {
	/* A view shares these with the profile that it is of. */
	const struct profile_options *options;
	struct recording *recording;
	struct object_store *store;
	struct symbolizer *symbolizer;
	struct source_functions *functions, *symbols; /* of either grain */
	struct trace_keys *traces;
	struct intake *intake; /* private */

	ARRAY(struct tally) tallies;	     /* in order of first appearance */
	ARRAY(struct sample) samples;	     /* if they are kept; in a view, in time order */
	ARRAY(struct profile_totals) totals; /* in a view, one for each of the recording's events */
};

#define TRUNCATED_FRAME "[truncated]"

/* With a new recording, store and symbolizer. `options` must outlive it and its views. */
struct profile *profile_create(const struct profile_options *options);

/* Where the samples go. They may keep coming between queries. */
struct sample_sink profile_sink(struct profile *profile);

/* What offsets in time refer to. For a run that has had a sample. */
uint64_t profile_run_start(const struct profile *profile, uint32_t run);

/* Offsets in their runs. */
struct time_range {
	uint64_t quantum;     /* 0 if tallies are not split by time */
	uint64_t first, last; /* of the samples within the span; only with `fits_time_quantum` */
};

struct time_range profile_time_range(const struct profile *profile);

struct query {
	const struct filter
		*filter; /* its times cut between samples if those are kept, else quanta */
	bool one_event;	 /* only the first of those that the filter selects */
};

/* What passes now. `profile` may itself be a view, and may be destroyed before the result. */
struct error *profile_query(const struct profile *profile, const struct query *query,
			    struct profile **view);

/* The first event that is selected; 0 if there is none. */
uint32_t profile_first_event(const struct profile *profile);

/* A weight as a share of the event's total. */
double profile_percent(const struct profile *profile, uint32_t event, uint64_t weight);

/* The location where a tally's samples landed. */
static inline uint32_t profile_pc(const struct profile *profile, const struct tally *tally)
{
	return recording_stack(profile->recording, tally->stack)->location;
}

/* NULL unless its system has several core types. */
static inline const char *tally_core_type(const struct profile *profile, const struct tally *tally)
{
	return recording_core_type(profile->recording, tally->run, tally->cpu);
}

static inline const struct symbol_info *profile_symbol(const struct profile *profile,
						       uint32_t location)
{
	return symbolizer_symbol(profile->symbolizer,
				 symbolizer_symbol_id(profile->symbolizer, location));
}

/* The symbol that offsets count from: of a JIT method, the compilation that holds the location. */
static inline const struct symbol_info *profile_code(const struct profile *profile,
						     uint32_t location)
{
	return symbolizer_symbol(profile->symbolizer,
				 symbolizer_code_id(profile->symbolizer, location));
}

/* The function of the source at one of a location's frames, counted from the innermost. */
static inline const struct source_function *
profile_function(const struct profile *profile, uint32_t location, uint32_t inline_level)
{
	const uint32_t *ids;

	source_functions_at(profile->functions, location, &ids);
	return source_function(profile->functions, ids[inline_level]);
}

/* A location's symbol, with the name that people are shown. */
static inline const struct source_function *profile_shown_symbol(const struct profile *profile,
								 uint32_t location)
{
	const uint32_t *ids;

	source_functions_at(profile->symbols, location, &ids);
	return source_function(profile->symbols, *ids);
}

/* One frame of an expanded stack. */
struct profile_frame {
	uint32_t location, symbol;
	const struct source_frame *source;
};

struct profile_frames {
	struct profile_frame *items; /* innermost first */
	size_t count, capacity;
};

/* Replaces `frames` with a stack's frames, inlined ones included. `lines`: symbolizer_frames(). */
enum stack_end profile_expand_stack(struct profile *profile, uint32_t stack, bool lines,
				    struct profile_frames *frames);

/* What a profile shares with its views goes with the last of them. */
void profile_destroy(struct profile *profile);
DEFINE_AUTO(profile)
