/* The totals that chunks carry. They count from the run's start, whichever file they are in. */
#pragma once

#include "base/limits.h"
#include "chunk.h"

struct stored_counts {
	uint64_t samples; /* written */
	struct event_totals totals;
};

struct stored_totals {
	uint64_t start_time, wall_time;
	uint32_t exit_status; /* plus 1; 0 if there is none */
	uint32_t duration_chosen;
	uint64_t duration_ns, user_ns, system_ns;
	struct stored_counts events[LIMIT_EVENTS];
};

void data_put_totals(struct buffer *out, const struct recording *recording,
		     const uint64_t *samples_written);

void data_get_totals(struct cursor *in, bool is_tagged, size_t event_count,
		     struct stored_totals *totals);

/* Adds to `sum` the duration and the counts from `before` to `after`. */
void data_totals_add_span(struct stored_totals *sum, const struct stored_totals *before,
			  const struct stored_totals *after, size_t event_count);
