/* The samples of a recording that pass the filters, summed. Every view starts here. */
#pragma once

#include "symbolize/symbolizer.h"

/* Samples that agree in all of the key. */
struct tally {
	uint32_t event, thread, cpu, stack, data;
	uint32_t run;
	/* The key ends here. */
	uint64_t samples, weight; /* weight sums the periods */
};

struct profile_totals {
	uint64_t samples, weight; /* what percentages refer to */
	uint64_t kept_samples, kept_weight;
	bool selected; /* not left out by --event */
};

struct profile {
	struct recording *recording;
	struct object_store *store;
	struct symbolizer *symbolizer;
	ARRAY(struct tally) tallies;	     /* in order of first appearance */
	ARRAY(struct sample) samples;	     /* in time order; only if they were asked for */
	ARRAY(struct profile_totals) totals; /* one for each of the recording's events */
};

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
