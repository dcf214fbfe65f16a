/* The event numbers of ARM cores. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct core_event {
	uint16_t code;
	const char *name, *description;
};

struct core_table {
	const char *name;  /* as `list --core` takes it */
	const char *title; /* for people */
	const struct core_event *events;
	size_t count;
	const struct core_table *base; /* has the events that `events` does not name, or NULL */
	unsigned counters;	       /* beside the cycle counter; 0 where it varies */
};

/* Ends with NULL. */
extern const struct core_table *const core_tables[];

/* Each of these gives NULL where there is none. Names match in any case, and - for _. */
const struct core_table *core_table_named(const char *name);
const struct core_table *core_table_for_pmu(const char *pmu_name);
const struct core_event *core_table_find(const struct core_table *table, const char *name);

/* The events in turn, those of the base included. */
const struct core_event *core_table_event(const struct core_table *table, size_t index);

/* From the fields of the main ID register, as /proc/cpuinfo shows them. */
struct arm_cpu_id {
	unsigned implementer, part, architecture;
};

const struct core_table *core_table_for_cpu(struct arm_cpu_id id);
const char *arm_cpu_name(struct arm_cpu_id id);
