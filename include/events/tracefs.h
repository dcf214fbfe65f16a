/* The kernel's tracepoints. */
#pragma once

#include "base/parse.h"

struct tracepoint {
	const char *name; /* as the kernel spells it: "sched:sched_switch" */
	uint64_t id;
	const char *format; /* the text that describes its fields */
};

/* The folder of events. The error says why there is none to read, and what to do. */
struct error *tracefs_find(struct arena *arena, const char **folder);

bool tracepoint_find(const char *name, struct arena *arena, struct tracepoint *tracepoint);

/* Whether there is such a group of tracepoints, as "sched" is. */
bool tracepoints_exist(const char *system, struct arena *arena);

/* Appends the names of all. */
struct error *tracepoints_list(struct arena *arena, struct string_list *names);
