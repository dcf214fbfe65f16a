/* The PMUs that sysfs describes. Files are read when they are first needed. */
#pragma once

#include "base/parse.h"
#include "events/cpu_info.h"

#define PMU_FOLDER "/sys/bus/event_source/devices"
#define CONFIG_WORDS 3
#define MAX_CORE_TYPES 8

/* A driver that serves several kinds of core is one of these for each kind. */
struct pmu {
	const char *name, *folder;
	const char *stem; /* names its siblings too: "uncore_imc" for uncore_imc_0 */
	uint32_t type;
	bool is_core;
	bool is_uncore;	     /* counts for the whole machine, through the CPUs of `cpus` */
	struct id_list cpus; /* empty for all */
	const struct core_table *table; /* may be NULL */
	struct string_list events;
	bool events_read;
};

/* What trying a core's PMU has shown. */
enum pmu_health {
	HEALTH_UNTRIED,
	HEALTH_GOOD,
	HEALTH_BAD
};

/* Zeroed but for `folder`, it is ready for use. */
struct pmus {
	const char *folder;
	ARRAY(struct pmu) all; /* cores first */
	size_t core_count;
	struct cpu_info cpu;
	bool scanned, cpu_read;
	enum pmu_health counters[MAX_CORE_TYPES], interrupts[MAX_CORE_TYPES]; /* by core PMU */
	struct arena arena;
};

/* Fills `all` and `core_count`. */
void pmus_scan(struct pmus *pmus);

struct pmu_list {
	struct pmu **items;
	size_t count, capacity;
};

/* Appends the PMU of that name, or else all whose stem it is. */
void pmus_find(struct pmus *pmus, const char *name, struct pmu_list *found);

/* Appends the core PMUs. A machine that describes none has one, which is NULL. */
void pmus_cores(struct pmus *pmus, struct pmu_list *cores);

const struct cpu_info *pmus_cpu(struct pmus *pmus);

/* The built-in events of a core PMU, or with NULL of the processor. May be NULL. */
const struct core_table *pmus_table(struct pmus *pmus, const struct pmu *pmu);

/* Issue slots in a cycle, as the kernel or else the table has them; 0 if unknown. */
unsigned pmus_slots(struct pmus *pmus, const struct pmu *pmu);

/* Whether they are instances of one unit, whose names differ only in numbers. */
bool pmus_are_siblings(const struct pmu *a, const struct pmu *b);

/* A file in the PMU's folder, or NULL. The caller frees it. */
PRINTF_LIKE(2) char *pmu_read(const struct pmu *pmu, const char *format, ...);

const struct string_list *pmu_events(struct pmus *pmus, struct pmu *pmu);

/* Whether that list says more about the core than its table does. `pmu` may be NULL. */
bool pmu_lists_truly(struct pmus *pmus, struct pmu *pmu);

/* The kernel's spelling of one of its events, or NULL. */
const char *pmu_find_event(struct pmus *pmus, struct pmu *pmu, const char *name);

/* Sets the bits for an event that pmu_find_event() gave. */
struct error *pmu_encode_event(const struct pmu *pmu, const char *name,
			       uint64_t config[CONFIG_WORDS]);

/* Sets the bits for a term of the PMU's format folder, or for config, config1 or config2. */
struct error *pmu_encode_term(const struct pmu *pmu, const char *term, const char *value,
			      uint64_t config[CONFIG_WORDS]);

/* `format` is as in sysfs: "config:0-7,32-35". */
struct error *pmu_place_bits(const char *format, uint64_t value, uint64_t config[CONFIG_WORDS]);

/* `pmu` may be NULL, for every CPU. */
bool pmu_has_cpu(const struct pmu *pmu, uint32_t cpu);

void pmus_free(struct pmus *pmus);
