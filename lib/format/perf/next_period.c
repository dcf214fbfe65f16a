#include "next_period.h"

#define MOST_RECENT 8192

bool perf_tells_next_period(const struct perf_event_attr *attr)
{
	if (!attr->freq)
		return false;
	if (attr->type == PERF_TYPE_SOFTWARE)
		return attr->config > PERF_COUNT_SW_TASK_CLOCK &&
		       attr->config <= PERF_COUNT_SW_EMULATION_FAULTS;
	return attr->type == PERF_TYPE_TRACEPOINT || attr->type == PERF_TYPE_BREAKPOINT;
}

uint64_t next_periods_exchange(struct next_periods *periods, uint64_t counter_id, uint64_t told)
{
	uint64_t ended = map_get(&periods->recent, counter_id)
				 ?: map_get(&periods->earlier, counter_id) ?: told;

	if (periods->recent.count >= MOST_RECENT) {
		map_free(&periods->earlier, NULL);
		*periods = (struct next_periods){.earlier = periods->recent};
	}
	map_set(&periods->recent, counter_id, told);
	return ended;
}

void next_periods_free(struct next_periods *periods)
{
	map_free(&periods->recent, NULL);
	map_free(&periods->earlier, NULL);
}
