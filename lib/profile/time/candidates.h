/* Looks for spans in each of a run's series, so that many of those found overlap. */
#pragma once

#include "profile/time_span.h"

/* They have their times, track and strength, and are stalls or spikes. */
void find_candidate_spans(const struct time_grid *grid, struct time_spans *found);
