/* Fits the events of formulas into groups that the counters can hold. */
#pragma once

#include "events/metric.h"

/* Groups of events, each of which also has the cycles. */
struct packing {
	ARRAY(struct string_list) groups;
	size_t capacity;
};

/* A formula that is too large for the counters is split, and its parts are matched by cycles. */
void packing_add(struct packing *packing, const struct metric *metric);

/* One of those beside the cycle counter. */
bool event_takes_counter(const char *name);

void names_add_once(struct string_list *list, const char *name);
