/* Makes a call tree's nodes, and only goes on below those that turn out heavy enough to show. */
#pragma once

#include "profile/call_tree.h"

/* Leaves in each node its own weight and what was not followed below it, and links none. */
void call_tree_grow(struct call_tree *tree, struct profile *profile,
		    const struct call_tree_options *options);
