/* What each counter of PERF_SAMPLE_READ last read, for the gain from one sample to the next. */
#pragma once

#include "base/hash.h"

/* Zeroed, it knows none. */
struct counter_values {
	struct map values;		 /* by thread and id */
	struct map ended, ended_earlier; /* threads, whose last samples may be in another ring */
};

/* `tid` is 0 unless each thread has its own count. */
uint64_t counter_values_gain(struct counter_values *known, uint64_t id, uint32_t tid,
			     uint64_t value);

/* So that threads which ended long ago take no memory. */
void counter_values_note_start(struct counter_values *known, uint32_t tid);
void counter_values_note_end(struct counter_values *known, uint32_t tid);

void counter_values_free(struct counter_values *known);
