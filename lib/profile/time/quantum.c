/* Widens the time quantum as a recording turns out longer, so that the tallies stay few. */
#include "lib/profile/intake.h"

/* Past this many tallies, time is given up for memory, down to that many slices. */
#define MOST_TALLIES (1U << 18)
#define FEWEST_SLICES 64

static void merge_slices(struct intern_table *tallies, uint64_t quantum)
{
	struct intern_table merged = TALLY_TABLE;

	for (uint32_t i = 0; i < tallies->count; i++) {
		struct tally *part = intern_item(tallies, i);

		part->slice -= part->slice % quantum;

		uint32_t id = intern(&merged, part);
		struct tally *sum = intern_item(&merged, id);

		sum->samples += part->samples;
		sum->weight += part->weight;
		sum->weight_squares += part->weight_squares;
	}
	intern_free(tallies);
	*tallies = merged;
}

void intake_fit_quantum(struct intake *intake, uint64_t first, uint64_t last)
{
	struct time_range *range = &intake->range;
	uint64_t most = intake->tallies.count > MOST_TALLIES ? FEWEST_SLICES : MOST_TIME_SLICES;
	uint64_t before = range->quantum;

	range->first = intake->tallies.count ? MIN(range->first, first) : first;
	range->last = MAX(range->last, last);
	/* One doubling may bring the tallies within their limit. */
	if (range->last / before - range->first / before >= most)
		range->quantum *= 2;
	while (range->last / range->quantum - range->first / range->quantum >= MOST_TIME_SLICES)
		range->quantum *= 2;
	if (range->quantum != before)
		merge_slices(&intake->tallies, range->quantum);
}
