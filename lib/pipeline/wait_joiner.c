#include "wait_joiner.h"

static bool continues(const struct wait_joiner *joiner, const struct sample *first,
		      const struct sample *next)
{
	const struct wait *before = recording_wait(joiner->recording, first->wait);
	const struct wait *after = recording_wait(joiner->recording, next->wait);

	return sample_start(next) == first->time && next->run == first->run &&
	       next->event == first->event && next->state == first->state &&
	       next->stack == first->stack && after->what == before->what;
}

static struct error *release(struct wait_joiner *joiner, struct sample *held)
{
	struct sample whole = *held;

	held->period = 0;
	return whole.period ? joiner->sink.take(joiner->sink.context, &whole) : NULL;
}

struct error *wait_joiner_take(struct wait_joiner *joiner, const struct sample *sample)
{
	uint32_t tid = recording_thread(joiner->recording, sample->thread)->tid;
	size_t index = sample->state ? map_get(&joiner->indexes, tid) : 0;
	struct sample joined = *sample;

	if (index) {
		struct sample *held = &joiner->held.items[index - 1];

		if (held->period && continues(joiner, held, sample)) {
			joined.period += held->period;
			held->period = 0;
		}
		TRY(release(joiner, held));
	}
	if (!sample->state || !sample->goes_on)
		return joiner->sink.take(joiner->sink.context, &joined);
	if (!index) {
		array_extend(&joiner->held, index = joiner->held.count + 1);
		map_set(&joiner->indexes, tid, index);
	}
	joined.payload = (struct payload){0};
	joiner->held.items[index - 1] = joined;
	return NULL;
}

struct error *wait_joiner_finish(struct wait_joiner *joiner)
{
	array_for_each(held, &joiner->held)
		TRY(release(joiner, held));
	return NULL;
}

void wait_joiner_free(struct wait_joiner *joiner)
{
	map_free(&joiner->indexes, NULL);
	array_free(&joiner->held);
}
