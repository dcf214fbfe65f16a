/* The starts, execs and ends of threads that go into a perf export. */
#pragma once

#include "profile/profile.h"

struct task_events {
	const struct task_event **items;
	size_t count, capacity;
};

/* In time order. Under a filter, only those of processes that have samples left. */
void perf_tasks_select(const struct profile *profile, struct task_events *selected);
