/* Keeps the recorder's threads running beside thousands of others, as far as it is allowed to. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* For the calling thread, which must be one that does little each time that it wakes. */
void priority_run_promptly(void);

/* Whether the calling thread has had to wait for a CPU as only a crowd of others can make it. */
bool priority_was_crowded_out(void);

/* A thread that can be busy for long, and so is favoured only while it starves. */
struct favoured_thread {
	pid_t tid; /* 0 until it is known */
	clockid_t cpu_clock;
	int usual_nice;
	uint64_t late_since, cpu_time_then, favoured_until;
};

struct favoured_thread priority_describe_self(void);

/* Call it often, from another thread. `is_late`: work that was handed to the thread still waits. */
void priority_watch(struct favoured_thread *thread, bool is_late);
