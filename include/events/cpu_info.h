/* Which processor and kernel this is. */
#pragma once

#include "arch/pmu_events.h"
#include "base/arena.h"
#include "model/arch_id.h"

struct cpu_info {
	const char *name;		/* NULL if unknown */
	const struct core_table *table; /* likewise */
	bool is_arm;
};

struct cpu_info cpu_info_read(struct arena *arena);

/* From the text of /proc/cpuinfo. */
struct cpu_info cpu_info_parse(const char *text, struct arena *arena);

/* The kernel's own, also where it shows a 32-bit program another. */
enum arch_id kernel_arch(void);

const char *kernel_release(struct arena *arena);
