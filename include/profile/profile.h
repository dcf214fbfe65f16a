/* The samples of a recording that pass the filters, summed. Every view starts here. */
#pragma once

#include "symbolize/symbolizer.h"

/* Samples that agree in all of the key. */
struct tally {
	uint32_t event, thread, cpu, stack, data;
	uint32_t run;
	/* The key ends here. */
	uint64_t samples, weight; /* weight sums the periods */
	double weight_squares;	  /* sums their squares: the variance of `weight` */
};

struct profile_totals {
	uint64_t samples, weight; /* what percentages refer to */
	uint64_t kept_samples, kept_weight;
	uint64_t recorded_samples;
	bool selected; /* not left out by --event */
};

struct profile {
	struct recording *recording;
	struct object_store *store;
	struct symbolizer *symbolizer;
	ARRAY(struct tally) tallies;	     /* in order of first appearance */
	ARRAY(struct sample) samples;	     /* in time order; only if they were asked for */
	ARRAY(struct profile_totals) totals; /* one for each of the recording's events */
	struct intake *intake;		     /* private, until profile_finish() */
};

#define TRUNCATED_FRAME "[truncated]"

struct filter;

/* With a new recording, store and symbolizer. All three arguments must outlive the profile. */
struct profile *profile_create(const struct search_paths *paths,
			       const struct symbolizer_options *naming, const struct filter *filter,
			       bool keep_samples);

/* Where the samples go. */
struct sample_sink profile_sink(struct profile *profile);

/* After the last sample: applies the filter, and fills in the tallies and totals. */
struct error *profile_finish(struct profile *profile);

/* The first event that is selected; 0 if there is none. */
uint32_t profile_first_event(const struct profile *profile);

/* Leaves the other events out, as --event would have. For a profile that keeps no samples. */
void profile_keep_event(struct profile *profile, uint32_t event);

/* A weight as a share of the event's total. */
double profile_percent(const struct profile *profile, uint32_t event, uint64_t weight);

/* The location where a tally's samples landed. */
static inline uint32_t profile_pc(const struct profile *profile, const struct tally *tally)
{
	return recording_stack(profile->recording, tally->stack)->location;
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

/* Destroys the recording, store and symbolizer too. */
void profile_destroy(struct profile *profile);
DEFINE_AUTO(profile)
