/* A run over time: its threads' activity, and the spans that differ from the rest of it. */
#pragma once

#include "profile/time_span.h"

struct timeline {
	struct time_grid *grid;
	struct time_spans spans; /* in time order */
	size_t spans_left_out;	 /* the weakest, if there are many */
};

struct timeline *timeline_create(struct profile *profile, uint32_t event, size_t most_tracks);
void timeline_destroy(struct timeline *timeline);
DEFINE_AUTO(timeline)
