#pragma once

#include "diff_tables.h"

/* Sets the sides' elapsed times, the diff's `rate_ns` and each run's scale. */
void diff_settle_time(struct diff *diff);
