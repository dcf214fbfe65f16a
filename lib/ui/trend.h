/* How the share of each row of a live list has gone over the last intervals. */
#pragma once

#include "excerpt.h"

/* Zeroed, it knows nothing. */
struct trend {
	struct trend_step {
		uint64_t interval; /* its number, from 1 */
		struct map shares; /* in thousandths plus one, by row_identity() */
	} steps[HISTORY_INTERVALS];
	unsigned question, keys;
	bool is_inclusive;
};

/* The same for a row in any view of a run. */
uint64_t row_identity(const struct histogram *histogram, const struct row *row);

/* Works out the intervals that it has not seen, for the rows and the order of such a histogram. */
void trend_update(struct trend *trend, const struct excerpt *excerpt,
		  const struct histogram_options *options);

/* HISTORY_INTERVALS columns, the oldest first. */
struct short_text trend_draw(const struct trend *trend, const struct excerpt *excerpt,
			     uint64_t identity, bool has_unicode);

void trend_free(struct trend *trend);
