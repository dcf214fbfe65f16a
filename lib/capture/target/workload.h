/* The command that is started. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

/* Zeroed, there is none. */
struct workload {
	pid_t pid;
	const char *name;
	int channel; /* while it is held: takes the go, and gives back why exec failed */
	bool is_held, has_exited;
	int exit_status; /* as a shell gives it */
	uint64_t user_ns, system_ns;

	/* If set, its threads are traced, and this gets what wait() says of each. */
	void (*take_status)(void *tracer, pid_t tid, int status);
	void *tracer;
};

/* Forks, and holds the child before exec. */
struct error *workload_fork(char **command, bool output_to_stderr, struct workload *workload);

/* Returns after exec. If that fails, the child has exited with 126 or 127. */
struct error *workload_release(struct workload *workload);

/* Notes its exit, if it has exited. */
void workload_check(struct workload *workload);

bool workload_is_running(const struct workload *workload);
void workload_signal(const struct workload *workload, int signal);

/* Ends a child that is still held. One that was released carries on. */
void workload_abandon(struct workload *workload);
