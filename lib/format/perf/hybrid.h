/* On a hybrid or big.LITTLE machine, perf makes one event for each core type's PMU. */
#pragma once

#include "description.h"

/* Gives such events their common name, their `core_type` and their `first_part`. */
void perf_join_core_types(struct perf_description *description);
