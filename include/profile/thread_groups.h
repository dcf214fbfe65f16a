/* How threads spent their time on the event `wall-clock`. Those that are alike make one group. */
#pragma once

#include "profile/profile.h"

/* The time in one state at one place in a program's own code. */
struct activity {
	enum thread_state state;
	uint64_t weight, samples;
	uint32_t site;	/* the stack from that place outwards; 0 if it is unknown */
	uint32_t entry; /* the location in the library function that was called there, or 0 */
	uint32_t wait;	/* the one that took longest */
	bool has_other_waits;
};

struct thread_group {
	uint32_t thread; /* the first of them, under its last name */
	size_t count;
	uint64_t weight, by_state[STATE_COUNT];
	ARRAY(struct activity) activities; /* heaviest first */
};

/* The first process's main thread comes first, and then those that ran longest. */
struct thread_groups {
	struct thread_group *items;
	size_t count, capacity;
};

void thread_groups_find(const struct profile *profile, uint32_t event,
			struct thread_groups *groups);
void thread_groups_free(struct thread_groups *groups);
