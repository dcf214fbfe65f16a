/*
 * Of an event that the kernel counts itself, sampled at a frequency, a sample tells the period that
 * it begins. Its weight is the one that it ends: what the same counter's sample before it told.
 */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>

#include "base/hash.h"

bool perf_tells_next_period(const struct perf_event_attr *attr);

/* Zeroed, it knows none. Counters that have long been silent are forgotten. */
struct next_periods {
	struct map recent, earlier;
};

/* Returns the sample's weight. A counter's first period is as long as its second. */
uint64_t next_periods_exchange(struct next_periods *periods, uint64_t counter_id, uint64_t told);

void next_periods_free(struct next_periods *periods);
