/* Learns from a thread's walks how much of its stack is worth reading. */
#pragma once

#include "capture/sample_readers.h"
#include "stack_builder.h"

/* Zeroed at first. */
struct stack_need {
	struct stack_wish wish;
	size_t deepest;	      /* the most that a walk has used of a read */
	uint64_t sought_time; /* when the stack's bounds were last looked up */
};

/* Whether the walk went past the sample's own copy, or would have. `read` may be NULL. */
bool stack_needed_read(const struct raw_sample *sample, const struct sample_read *read,
		       struct walk_outcome outcome);

/* For such a walk. Returns whether the wish should be made anew. */
bool stack_need_update(struct stack_need *need, uint32_t tid, const struct sample_read *read,
		       struct walk_outcome outcome, size_t largest_read);
