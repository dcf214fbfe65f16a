#include "pace.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"

/* The target pays about twice this, with the switches and its colder caches. */
#define PART_OF_CPU 80

#define AVERAGE_OF 32
/* A rest costs about as much as two wake-ups. */
#define SAMPLES_AWAKE 8
#define SHORTEST_AWAKE (4 * NS_PER_MS)
#define MOST_THINNING 64
#define LONGEST_READ_IN_COSTS 4
/* An event's period is only guessed at, so a longer one is believed up to this. */
#define LONGEST_SEEN_PERIOD NS_PER_MS

static bool covers(const struct duty_cycle *cycle, uint64_t time)
{
	return time - cycle->start < cycle->length;
}

uint64_t duty_cycle_rest_end(const struct duty_cycle *cycle, uint64_t time)
{
	uint64_t place = time - cycle->start;

	if (!covers(cycle, time) ||
	    (place + cycle->length - cycle->offset) % cycle->length < cycle->awake)
		return 0;
	return cycle->start + (place < cycle->offset ? cycle->offset : cycle->length);
}

double duty_cycle_weight(const struct duty_cycle *cycle, uint64_t time)
{
	if (!covers(cycle, time))
		return 1;
	return duty_cycle_rest_end(cycle, time) ? 0 : (double)cycle->length / (double)cycle->awake;
}

static void average(uint64_t *mean, uint64_t value, unsigned count)
{
	*mean = (*mean * (count - 1) + value) / count;
}

void pace_note_wake(struct pace *pace, uint64_t awake_ns, uint64_t cost_ns)
{
	pace->wakes += pace->wakes < AVERAGE_OF;
	average(&pace->target_ns, MAX(pace->period_ns, MIN(awake_ns, LONGEST_SEEN_PERIOD)),
		pace->wakes);
	average(&pace->cost_ns, cost_ns, pace->wakes);
}

bool pace_leave_out(struct pace *pace, uint64_t from, uint64_t until)
{
	if (!covers(&pace->cycle, from))
		return false;
	/* Any longer, and the reader was itself preempted. */
	pace->cycle.start += MIN(until - from, LONGEST_READ_IN_COSTS * pace->cost_ns);
	return true;
}

bool pace_begin_cycle(struct pace *pace, uint64_t now)
{
	uint64_t paid_by = pace->cost_ns * PART_OF_CPU;
	uint64_t awake = MAX(SAMPLES_AWAKE * pace->period_ns, SHORTEST_AWAKE);

	/* A rest of a sample or two would save nothing. */
	if (pace->wakes < SAMPLES_AWAKE || now < pace->cycle.start + pace->cycle.length ||
	    paid_by <= pace->target_ns * 5 / 4)
		return false;

	uint64_t length = MIN(awake / NS_PER_US * paid_by / pace->target_ns * NS_PER_US,
			      awake * MOST_THINNING);

	pace->cycle = (struct duty_cycle){now, length, hash_u64(hash_u64(now)) % length, awake};
	return true;
}
