/* What to measure, and on what. Zero is the default of every field. */
#pragma once

#include "base/parse.h"
#include "events/sampling.h"

enum count_split {
	SPLIT_NONE,
	SPLIT_BY_CPU,
	SPLIT_BY_THREAD
};

/* Where target_is_attached(), `command` only sets how long to measure. */
struct target_options {
	struct id_list pids, tids, cpus;
	struct string_list names; /* of processes */
	const char *cgroup;
	bool all_cpus;
	bool own_processes; /* all of this user's */
	char **command;	    /* as for execvp(), or NULL */
	bool no_inherit;
	bool is_optional;      /* the command has something else to work on */
	bool output_to_stderr; /* the command's standard output */
};

struct schedule_options {
	uint64_t delay_ns, duration_ns;
	bool start_disabled;
	const char *control; /* "fifo:CTL[,ACK]" or "fd:CTL[,ACK]" */
};

struct capture_options {
	struct string_list events; /* each a value of -e */
	char *metrics;		   /* the values of -M, with commas; or NULL */
	struct target_options target;
	struct schedule_options schedule;
	bool strict;
	const struct sampling_options *sampling; /* NULL to count only */

	/* For counting only. */
	enum count_split split;
	unsigned detail; /* add cache events: levels 1 to 3 */
};

static inline bool target_is_cpus(const struct target_options *target)
{
	return target->all_cpus || target->cpus.count || target->cgroup;
}

static inline bool target_is_tasks(const struct target_options *target)
{
	return target->pids.count || target->names.count || target->tids.count ||
	       target->own_processes;
}

static inline bool target_is_attached(const struct target_options *target)
{
	return target_is_tasks(target) || target_is_cpus(target);
}
