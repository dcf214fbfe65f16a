/* One run of a recorder: what it was asked to do, where, and what the target used. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "model/arch_id.h"
#include "model/event.h"

/* Recordings store these numbers. */
enum call_graph {
	CALL_GRAPH_NONE,
	CALL_GRAPH_FP,
	CALL_GRAPH_AUTO,
	CALL_GRAPH_DWARF
};

enum run_source {
	RUN_STORED, /* an armprof.data: it brings its names */
	RUN_PERF,   /* a perf.data: names must be found where it is read */
	RUN_LIVE    /* its processes run here and now */
};

/* What kind of core a CPU is. */
struct core_type {
	uint32_t cpu;
	const char *name;     /* its PMU's; NULL unless the system has several types */
	uint32_t midr, slots; /* ARM's model number, and its issue slots a cycle; 0 if unknown */
};

struct event_losses {
	uint64_t kept;
	struct event_totals totals;
};

#define NO_EXIT_STATUS (-1)

/* Strings are NULL where unknown. */
struct run {
	uint64_t id;   /* the same in all of the run's files; 0 if it has none */
	uint32_t part; /* which of those was read first, from 1; 0 if it has one file */
	const char *command, *kernel_release, *cpu_name;
	enum arch_id arch; /* the kernel's */
	bool big_endian;
	const struct core_type *cpus; /* those of which something is known */
	uint32_t cpu_count;
	enum call_graph call_graph;
	uint32_t stack_copy_size, max_stack;
	uint32_t reads_past_copy; /* 1 if the recorder was to, where it saw the need */
	uint64_t start_time;	  /* on the samples' clock */
	uint64_t wall_time;	  /* the same moment, since 1970 */
	uint64_t duration_ns;
	uint64_t user_ns, system_ns; /* CPU time that the target used; both 0 if unknown */
	int exit_status;	     /* the workload's, 128+N for signal N, or NO_EXIT_STATUS */
	bool duration_chosen; /* it is a span that the user chose, not the time the target took */

	/* Not stored. */
	enum run_source source;
	const char *path;	     /* of the input; of the first, if the run came in parts */
	struct event_losses *losses; /* by event, over the parts that have been read */
	bool damaged;		     /* or unfinished */
};
