#include "thinning.h"

#include "base/limits.h"

static int compare_tallies(const void *left, const void *right, void *recording)
{
	const struct tally *a = left, *b = right;
	const struct location *at_a =
		recording_location(recording, recording_stack(recording, a->stack)->location);
	const struct location *at_b =
		recording_location(recording, recording_stack(recording, b->stack)->location);

	return COMPARE(a->event, b->event) ?: COMPARE(a->state, b->state) ?: COMPARE(at_a->module, at_b->module) ?: COMPARE(at_a->address, at_b->address) ?: COMPARE(a->thread, b->thread) ?: COMPARE(a->stack, b->stack);
}

static void join(struct tally *group, const struct tally *tally, uint64_t random)
{
	struct tally before = *group;
	uint64_t weight = before.weight + tally->weight;

	if (weight && random % weight < tally->weight)
		*group = *tally;
	group->samples = before.samples + tally->samples;
	group->weight = weight;
	group->weight_squares = before.weight_squares + tally->weight_squares;
}

size_t thin_tallies(const struct recording *recording, struct tally *tallies, size_t count,
		    size_t parts)
{
	uint64_t totals[LIMIT_EVENTS] = {0};
	struct tally *group = NULL;
	size_t kept = 0;

	if (count)
		qsort_r(tallies, count, sizeof(*tallies), compare_tallies, (void *)recording);
	for (size_t i = 0; i < count; i++)
		totals[tallies[i].event] += tallies[i].weight;
	for (size_t i = 0; i < count; i++) {
		struct tally tally = tallies[i];
		uint64_t total = totals[tally.event], least = total / parts + 1;

		if (tally.weight < least && group && group->event == tally.event &&
		    group->weight < least) {
			join(group, &tally, hash_bytes(&i, sizeof(i), total));
			continue;
		}
		if (tally.weight < least)
			group = &tallies[kept];
		tallies[kept++] = tally;
	}
	return kept;
}
