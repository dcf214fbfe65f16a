/* Visits each node of a set of stacks once, however many of them share it. */
#pragma once

#include "model/recording.h"

struct stack_forest;

struct stack_visitor {
	void (*enter)(void *context, uint32_t location);
	/* `weight` is that of all stacks that pass through the node. */
	void (*leave)(void *context, uint32_t location, uint64_t weight);
	void *context;
};

struct stack_forest *stack_forest_create(const struct recording *recording);
void stack_forest_add(struct stack_forest *forest, uint32_t stack, uint64_t weight);

/* Goes depth first from the outermost callers, and leaves the forest empty. */
void stack_forest_drain(struct stack_forest *forest, const struct stack_visitor *visitor);

void stack_forest_destroy(struct stack_forest *forest);
DEFINE_AUTO(stack_forest)
