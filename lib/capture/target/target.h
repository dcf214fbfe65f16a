/* The tasks or CPUs that are measured: whether they are still there, and their CPU time. */
#pragma once

#include "capture/options.h"
#include "tasks.h"

struct target {
	struct id_list online;
	struct id_list cpus;		/* the online ones that are measured */
	struct id_list present, wanted; /* the same two, with those that may come online */
	struct tasks tasks;
	struct id_list started_pids; /* of the tasks when measuring began; any thread may read it */
	ARRAY(struct cpu_time) cpu_times; /* by number */
	bool whole_cpus;
	char *cgroup; /* its folder, if only its tasks are measured on those CPUs */
	int cgroup_fd;
};

/* Fails for a CPU that does not exist, and if none of the tasks does. */
struct error *target_find(const struct target_options *options, struct warnings *warnings,
			  struct target *target);

/* For a command that was started. */
void target_add_workload(struct target *target, uint32_t pid);

/* Once the kernel reports new tasks: notes all that are there until then. */
void target_note_start(struct target *target);

/* Whether any task that was asked for still runs. CPUs always do. */
bool target_is_alive(struct target *target);

/* Since an arbitrary moment, to the kernel's tick. False if it is not known. */
bool target_cpu_time(struct target *target, struct cpu_time *time);

/* "pid 12", "all CPUs" or the command. The caller frees it. */
char *target_describe(const struct target_options *options);

void target_free(struct target *target);
