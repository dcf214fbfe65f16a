/* What the event `wall-clock` knows of a thread beside its stack. */
#pragma once

#include <stdint.h>

#define WALL_CLOCK "wall-clock"

/* Recordings store these numbers. */
enum thread_state {
	STATE_NONE, /* the sample is of another event */
	STATE_RUNNING,
	STATE_RUNNABLE, /* it wanted a CPU */
	STATE_BLOCKED,
	STATE_COUNT
};

/* NULL for STATE_NONE. */
static inline const char *thread_state_name(enum thread_state state)
{
	static const char *const names[STATE_COUNT] = {0, "running", "runnable", "blocked"};

	return names[state];
}

/* What a blocked thread waited for. */
struct wait {
	const char *what; /* the system call and its file, socket or lock; NULL if unknown */
	uint32_t holder;  /* the thread that held the lock; 0 if none is known */
	uint32_t waker;	  /* the thread that ended the wait; likewise */
};
