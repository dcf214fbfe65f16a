/*
 * A PMU can open an event and still not work, so this process tries it on a little work of its own.
 * Where a trial cannot be made, the PMU is believed.
 */
#pragma once

#include "events/probe.h"

/* `encoding` is one of the selector's, on a core's PMU, and opens. */
bool trial_counts(const struct probe *probe, const struct selector *selector,
		  const struct encoding *encoding);
bool trial_interrupts(const struct probe *probe, const struct encoding *encoding);

/*
 * How many events, up to `wanted`, the PMU of `cycles` really counts beside the cycles. A
 * hypervisor or the kernel's watchdog can keep some counters.
 */
size_t trial_counters(const struct probe *probe, const struct encoding *cycles, size_t wanted);
