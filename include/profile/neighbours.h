/* The functions that call one function, or that it calls. */
#pragma once

#include "profile/call_tree.h"

struct neighbour {
	const struct call_node *node; /* one of its nodes; it may be the [truncated] one */
	uint64_t weight; /* counts a sample once, however often its stack has the call */
};

struct neighbours {
	ARRAY(struct neighbour) list; /* heaviest first; its calls of itself are left out */
	uint64_t self, inclusive;     /* the function's own */
};

/* `tree` is top down, by function, and not folded. The caller frees the list. */
struct neighbours neighbours_of(const struct call_tree *tree, uint32_t function, bool callers);
