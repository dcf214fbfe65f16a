/* Running tasks and their descendants: whether they are still there, and their CPU time. */
#pragma once

#include "base/hash.h"
#include "base/parse.h"

struct cpu_time {
	uint64_t user_ns, system_ns;
};

enum task_origin {
	TASK_NUMBERED,	/* by -p or -t; also the started command */
	TASK_NAMED,	/* one of those that a name means */
	TASK_DESCENDANT /* of one of those; it does not keep a measurement going */
};

struct watched_task {
	uint32_t pid, tid; /* `tid` is 0 for a whole process */
	enum task_origin origin;
	bool is_child;	 /* of another of these, which gets its time when it ends */
	bool is_refused; /* it may not be measured, so its time does not count */
	int stat_fd;	 /* stays with this task when its number is used again; -1 once gone */
	struct cpu_time own, reaped;
};

/* Zeroed, there are none. */
struct tasks {
	struct watched_task *items;
	size_t count, capacity;
	bool with_children; /* CPU time includes the children that were waited for */
	bool follows_descendants;
	struct map numbers; /* of the tasks, to their index plus one */
	struct cpu_time reaped_at_first;
	bool was_timed;
	unsigned checks_to_skip;
};

/* Does nothing for one that is there already. */
struct error *tasks_add(struct tasks *tasks, uint32_t pid, uint32_t tid, enum task_origin origin);

/* Adds those that whole processes have now, if they are followed. */
void tasks_add_descendants(struct tasks *tasks);

/* Whether any but descendants still runs. Call it often: that keeps the times of those that end. */
bool tasks_are_alive(struct tasks *tasks);

/* Since an arbitrary moment, to the kernel's tick. */
struct cpu_time tasks_cpu_time(struct tasks *tasks);

void tasks_free(struct tasks *tasks);

/* For the numbers in /proc's stat files. */
void read_numbers(const char *text, uint64_t *numbers, size_t count);
uint64_t ticks_ns(uint64_t ticks);
