/* The tasks or CPUs that are measured: whether they are still there, and their CPU time. */
#pragma once

#include "capture/options.h"

struct cpu_time {
	uint64_t user_ns, system_ns;
};

/* A process or a thread that was named, or the started command. */
struct watched_task {
	uint32_t pid, tid; /* `tid` is 0 for a whole process */
	int stat_fd;	   /* stays with this task when its number is used again; -1 once gone */
	struct cpu_time time;
};

struct target {
	struct id_list online;
	struct id_list cpus; /* the online ones that are measured */
	ARRAY(struct watched_task) tasks;
	ARRAY(struct cpu_time) cpu_times; /* by number */
	bool whole_cpus;
	bool with_children; /* CPU time includes the children that were waited for */
};

/* Fails for a CPU that does not exist, and if none of the tasks does. */
struct error *target_find(const struct target_options *options, struct warnings *warnings,
			  struct target *target);

/* For a command that was started. */
void target_add_workload(struct target *target, uint32_t pid);

/* Whether any of its tasks still runs. CPUs always do. */
bool target_is_alive(struct target *target);

/* Since an arbitrary moment, to the kernel's tick. A task that is gone keeps its last time. */
struct cpu_time target_cpu_time(struct target *target);

/* "pid 12", "all CPUs" or the command. The caller frees it. */
char *target_describe(const struct target_options *options);

void target_free(struct target *target);
