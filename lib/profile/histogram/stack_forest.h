/* Visits each node of a set of stacks once, however many of them share it. */
#pragma once

#include "profile/profile.h"

/* Links are stack ids. All empty stacks share branch 0, the root; as a link, 0 means none. */
struct branch {
	uint64_t weight;
	uint64_t samples : 63, is_linked : 1;
	uint32_t first_child, next_sibling;
};

struct stack_forest;

struct stack_visitor {
	void (*enter)(void *context, uint32_t location);
	/* `weight` is that of all stacks that pass through the node. */
	void (*leave)(void *context, uint32_t location, uint64_t weight);
	void *context;
};

struct stack_forest *stack_forest_create(const struct recording *recording);
void stack_forest_add(struct stack_forest *forest, const struct tally *tally);

/* Adds to each branch all that lies below it, and returns them by stack id. */
const struct branch *stack_forest_sum(struct stack_forest *forest);

/* Goes depth first from the outermost callers, and leaves it empty. `visitor` may be NULL. */
void stack_forest_drain(struct stack_forest *forest, const struct stack_visitor *visitor);

void stack_forest_destroy(struct stack_forest *forest);
DEFINE_AUTO(stack_forest)
