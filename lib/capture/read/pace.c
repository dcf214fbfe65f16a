#include "pace.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"

/* Parts of a CPU. The target also pays for the switches, and for colder caches. */
#define PART_FOR_ALL 33
#define PART_FOR_WAKING 40
#define LEAST_PART_FOR_READS 200

#define AVERAGE_OF 16
#define LONGEST_STRIDE 1000
#define LARGEST_CREDIT ((int64_t)NS_PER_MS)
#define SHORTEST_REST (4 * NS_PER_MS)
#define LONGEST_REST (NS_PER_S / 4)

static void average(uint64_t *mean, uint64_t value)
{
	*mean = (*mean * (AVERAGE_OF - 1) + value) / AVERAGE_OF;
}

unsigned pace_choose(struct pace *pace)
{
	if (pace->skipped++ < pace->to_skip)
		return 0;

	unsigned stands_for = pace->skipped;
	uint64_t all = pace->period_ns / PART_FOR_ALL;
	uint64_t allowed =
		MAX(all - MIN(pace->wake_ns, all), pace->period_ns / LEAST_PART_FOR_READS + 1);
	uint64_t excess = pace->read_ns - MIN(pace->read_ns, allowed);
	uint64_t chance = hash_u64(++pace->reads);

	/* On average excess / allowed, and uneven so as not to keep step with a loop. */
	uint64_t drawn = excess / 2 + chance % (excess + 1) + hash_u64(chance) % allowed;

	pace->skipped = 0;
	pace->to_skip = (unsigned)MIN(drawn / allowed, LONGEST_STRIDE);
	return stands_for;
}

void pace_note_read(struct pace *pace, uint64_t cost_ns)
{
	average(&pace->read_ns, cost_ns);
}

uint64_t pace_note_wake(struct pace *pace, uint64_t now, uint64_t cost_ns)
{
	int64_t earned = (int64_t)((now - pace->paid_time) / PART_FOR_WAKING);

	average(&pace->wake_ns, cost_ns);
	pace->credit_ns = MIN(pace->credit_ns + earned, LARGEST_CREDIT) - (int64_t)cost_ns;
	pace->paid_time = now;
	if (pace->credit_ns >= 0)
		return 0;
	return MIN(SHORTEST_REST / 2 + hash_u64(now) % SHORTEST_REST +
			   (uint64_t)-pace->credit_ns * PART_FOR_WAKING,
		   LONGEST_REST);
}
