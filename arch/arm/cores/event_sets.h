/*
 * Every event, in the set of the first core that had it. A set ends with a nameless entry.
 *
 * Numbers, and names where Arm gives them, are those of github.com/ARM-software/data. XScale's are
 * from the kernel's driver, and Cortex-A53's names are perf's.
 */
#pragma once

#include "arch/pmu_events.h"

extern const struct core_event common_events[], extended_events[];

extern const struct core_event xscale_events[], arm11_events[], cortex_a5_events[],
	cortex_a8_events[], cortex_a9_events[], cortex_a17_events[];

extern const struct core_event cortex_a53_events[], cortex_a55_events[], cortex_a510_events[],
	cortex_a520_events[], cortex_a73_events[], cortex_a75_events[];
