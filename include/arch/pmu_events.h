/* ARM cores: which is which, and the events of each. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct core_event {
	uint16_t code;
	const char *name, *description;
};

/* Some events of a set, as hexadecimal codes and ranges: "00-05 08". */
struct event_choice {
	const struct core_event *set;
	const char *codes;
};

/* How a core's unused issue slots are shared out among their causes. */
struct slot_method {
	uint8_t count; /* in a cycle; 0 if the core has no slot events */
	/* Cycles that each misprediction adds to an end's stalls, but which are bad speculation. */
	uint8_t frontend_penalty, backend_penalty;
	bool counts_flushes; /* stall_frontend_flush has those cycles instead */
	uint8_t excess; /* an erratum: slots a cycle that the front end's stalls count too many */
};

#define OWN_EVENT_SETS 3

struct core_table {
	const char *name;   /* as --core takes it */
	const char *title;  /* for people */
	uint32_t id;	    /* implementer << 12 | part; 0 for a whole family */
	unsigned counters;  /* beside the cycle counter, at least; 0 where it varies */
	const char *common; /* the codes that mean what the architecture says */
	struct event_choice own[OWN_EVENT_SETS];
	struct slot_method slots;
	uint8_t before_revision; /* if set, the row is for revisions below this one: 0x12 is r1p2 */
};

/* Ends with a nameless row. The first row that suits a core is its own. */
extern const struct core_table core_tables[];

/* The functions below give NULL where there is none, and take NULL for a table. */

/* "cortex-a53", "A53", "Neoverse N2 r0p1" or a main ID register, "0x410fd034". */
const struct core_table *core_table_named(const char *name);

/* Where such a name leaves the revision open, the row of the earlier ones. */
const struct core_table *core_table_also_named(const char *name);

/* `midr` is the main ID register. */
const struct core_table *core_table_for_midr(uint32_t midr);

/* The same, or else the architected events of version `architecture` if the core has them. */
const struct core_table *core_table_for_cpu(uint32_t midr, unsigned architecture);

/* What the kernel's name for a PMU tells. */
const struct core_table *core_table_for_pmu(const char *pmu_name);

/* Names match in any case, and - for _. */
const struct core_event *core_table_find(const struct core_table *table, const char *name);
const struct core_event *core_table_find_code(const struct core_table *table, uint64_t code);

/* Among all that the architecture defines. */
const struct core_event *architected_event_named(const char *name);

/* Zeroed is the start. */
struct core_event_position {
	size_t set, index;
};

const struct core_event *core_table_next(const struct core_table *table,
					 struct core_event_position *position);
