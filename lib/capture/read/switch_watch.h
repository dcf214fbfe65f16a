/* One thread's latest switches on and off a CPU, which can be asked for at once and with no call.
 */
#pragma once

#include "events/perf_open.h"

struct switch_watch {
	const struct perf_event_mmap_page *header; /* NULL if it could not be opened */
	uint64_t opened_time;
};

/* A thread's time off its CPU, which still lasts. */
struct absence {
	uint64_t since;
	uint32_t head;
};

struct switch_watch switch_watch_open(const struct kernel *kernel, uint32_t tid);

/* False unless the thread is off its CPU, and has been since it first left after `time`. */
bool switch_watch_find_absence(const struct switch_watch *watch, uint64_t time,
			       struct absence *absence);

bool switch_watch_is_still_absent(const struct switch_watch *watch, const struct absence *absence);

void switch_watch_close(const struct switch_watch *watch);
