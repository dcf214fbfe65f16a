/* Which processors and kernel this is. */
#pragma once

#include "arch/pmu_events.h"
#include "base/arena.h"
#include "model/arch_id.h"

struct cpu_info {
	const char *name;      /* of each kind of core; NULL if unknown */
	const uint32_t *midrs; /* main ID registers, by CPU; 0 for one that is offline */
	size_t midr_count;
	unsigned architecture; /* ARM's version of it, or 0 */
	bool is_arm;
	bool has_one_id; /* old kernels give one CPU's ID for all */
};

struct cpu_info cpu_info_read(struct arena *arena);

/* From the text of /proc/cpuinfo. */
struct cpu_info cpu_info_parse(const char *text, struct arena *arena);

/* Of one CPU, or with NO_CPU of the first that is known. May be NULL. */
const struct core_table *cpu_info_table(const struct cpu_info *info, uint32_t cpu);

/* The value of --core. */
struct error *core_option_parse(const char *name, const struct core_table **table);

/* The kernel's own, also where it shows a 32-bit program another. */
enum arch_id kernel_arch(void);

const char *kernel_release(struct arena *arena);
