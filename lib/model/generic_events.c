#include "model/generic_events.h"

#include <linux/perf_event.h>
#include <stdio.h>

#include "base/parse.h"

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name

static const struct generic_event plain_events[] = {
	{"cpu-clock", NULL, SOFTWARE(CPU_CLOCK), "Time on a CPU, by a timer"},
	{"task-clock", NULL, SOFTWARE(TASK_CLOCK), "Time on a CPU, by the task's own clock"},
	{"page-faults", "faults", SOFTWARE(PAGE_FAULTS), "Page faults of any kind"},
	{"minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "Page faults served from memory"},
	{"major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "Page faults that waited for storage"},
	{"context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "Times that a task left its CPU"},
	{"cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "Moves to another CPU"},
	{"alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS),
	 "Unaligned accesses that the kernel repaired"},
	{"emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS),
	 "Instructions that the kernel emulated"},
	{"cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "Core clock cycles"},
	{"instructions", NULL, HARDWARE(INSTRUCTIONS), "Instructions completed"},
	{"cache-references", NULL, HARDWARE(CACHE_REFERENCES),
	 "Cache accesses: level 1 data on ARM, last level on x86"},
	{"cache-misses", NULL, HARDWARE(CACHE_MISSES),
	 "Cache misses: level 1 data on ARM, last level on x86"},
	{"branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "Branches completed"},
	{"branch-misses", NULL, HARDWARE(BRANCH_MISSES), "Branches predicted wrongly"},
	{"bus-cycles", NULL, HARDWARE(BUS_CYCLES), "Bus clock cycles"},
	{"stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
	 "Cycles idle for lack of instructions"},
	{"stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
	 "Cycles idle because no instruction could be accepted"},
	{"ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "Cycles of a clock with a fixed rate"},
};

/* Both in the kernel's order. */
static const struct {
	const char *name, *title;
} caches[] = {
	{"L1-dcache", "Level 1 data cache"},
	{"L1-icache", "Level 1 instruction cache"},
	{"LLC", "Last-level cache"},
	{"dTLB", "Data TLB"},
	{"iTLB", "Instruction TLB"},
	{"branch", "Branch predictor"},
	{"node", "Local memory"},
};

static const char *const operations[][2] = {
	{"loads", "load-misses"},
	{"stores", "store-misses"},
	{"prefetches", "prefetch-misses"},
};

bool generic_event_at(size_t index, struct generic_event *event)
{
	if (index < COUNT_OF(plain_events)) {
		*event = plain_events[index];
		return true;
	}
	index -= COUNT_OF(plain_events);

	size_t misses = index % 2, operation = index / 2 % COUNT_OF(operations);
	size_t cache = index / 2 / COUNT_OF(operations);

	if (cache >= COUNT_OF(caches))
		return false;
	*event = (struct generic_event){.type = PERF_TYPE_HW_CACHE,
					.config = cache | operation << 8 | misses << 16};
	snprintf(event->name, sizeof(event->name), "%s-%s", caches[cache].name,
		 operations[operation][misses]);
	snprintf(event->description, sizeof(event->description), "%s: %s%s", caches[cache].title,
		 operations[operation][0], misses ? " that missed" : "");
	return true;
}

bool generic_event_find(const char *name, struct generic_event *event)
{
	for (size_t i = 0; generic_event_at(i, event); i++)
		if (names_match(event->name, name) ||
		    (event->alias && names_match(event->alias, name)))
			return true;
	return false;
}

bool generic_event_of(uint32_t type, uint64_t config, struct generic_event *event)
{
	for (size_t i = 0; generic_event_at(i, event); i++)
		if (event->type == type && event->config == (uint32_t)config)
			return true;
	return false;
}
