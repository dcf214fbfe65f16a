#include "perf_tasks.h"

static bool is_filtered(const struct profile *profile)
{
	array_for_each(totals, &profile->totals) {
		if (totals->selected && totals->kept_samples < totals->recorded_samples)
			return true;
	}
	return false;
}

static int compare_times(const void *left, const void *right)
{
	const struct task_event *a = *(const struct task_event *const *)left;
	const struct task_event *b = *(const struct task_event *const *)right;

	return COMPARE(a->time, b->time) ?: COMPARE(a, b);
}

void perf_tasks_select(const struct profile *profile, struct task_events *selected)
{
	const struct recording *recording = profile->recording;
	bool takes_all = !is_filtered(profile);
	struct map sampled = {0};

	array_for_each(tally, &profile->tallies)
		map_set(&sampled,
			key_pair(tally->run, recording_thread(recording, tally->thread)->pid),
			true);
	array_for_each(event, &recording->task_events) {
		uint32_t pid = recording_thread(recording, event->thread)->pid;

		if (takes_all || map_get(&sampled, key_pair(event->run, pid)))
			array_push(selected, event);
	}
	array_sort(selected, compare_times);
	map_free(&sampled, NULL);
}
