/* One event's samples by program: a process goes by its main thread's name. */
#pragma once

#include "profile/profile.h"

struct program_shares {
	struct program_share {
		const char *name;
		uint64_t weight;
	} * items; /* heaviest first */
	size_t count, capacity;
};

void program_shares_find(const struct profile *view, uint32_t event, struct program_shares *shares);
