/* Every metric. */
#pragma once

#include "events/metric.h"

enum metric_use {
	/* Top-down, from the best that a core can have to the least. */
	IN_SLOTS = 1 << 0,
	IN_STALLS = 1 << 1,
	IN_HINTS = 1 << 2,

	IN_CACHE = 1 << 3,
	IN_TLB = 1 << 4,
	IN_BRANCH = 1 << 5,
	IN_MIX = 1 << 6,
	IN_IPC = 1 << 7,
	IN_FAULTS = 1 << 8,

	USED_BESIDE = 1 << 9,	  /* shown beside its first event, unasked */
	USED_IN_COUNTS = 1 << 10, /* not sampled for its group */
	USED_AS_EXTRA = 1 << 11	  /* no reason by itself to show its group */
};

/* Ends with a nameless row. */
extern const struct metric_kind metric_kinds[];

/* False if the supply lacks the events. With `first_event`, the formula must start with that. */
bool metric_bind(const struct metric_kind *kind, const struct event_supply *supply,
		 const char *first_event, struct metric *metric);

/* The event that moves the cost of mispredictions to bad speculation on this core, or NULL. */
const char *slot_correction_event(const struct metric_core *core);
