/* What the name of an event in a file tells, as armprof or perf spelt it. */
#pragma once

#include "arch/pmu_events.h"
#include "base/string_pool.h"

/* "PMU/EVENT,TERMS/MODIFIERS" or "EVENT:MODIFIERS". The strings are in the pool, or in the name. */
struct event_name {
	const char *pmu; /* may be NULL */
	const char *event, *modifiers;
};

struct event_name event_name_split(const char *name, struct string_pool *strings);

/* As metrics know the event, or NULL. `table`, which may be NULL, names raw codes. */
const char *event_name_canonical(struct event_name name, const struct core_table *table,
				 struct string_pool *strings);

bool pmu_name_is_of_core(const char *pmu);
