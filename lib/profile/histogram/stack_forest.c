#include "stack_forest.h"

struct stack_forest {
	const struct recording *recording;
	struct branch *branches;
};

struct stack_forest *stack_forest_create(const struct recording *recording)
{
	struct stack_forest *forest = NEW(struct stack_forest);

	forest->recording = recording;
	forest->branches = must_calloc(recording->stacks.count, sizeof(*forest->branches));
	return forest;
}

static uint32_t parent_of(const struct stack_forest *forest, uint32_t stack)
{
	uint32_t caller = recording_stack(forest->recording, stack)->caller;

	return stack_is_empty(caller) ? 0 : caller;
}

void stack_forest_add(struct stack_forest *forest, const struct tally *tally)
{
	struct branch *branches = forest->branches;
	uint32_t stack = tally->stack;

	branches[stack].samples += tally->samples;
	branches[stack].weight += tally->weight;
	while (stack && !branches[stack].is_linked) {
		uint32_t parent = parent_of(forest, stack);

		branches[stack].is_linked = true;
		branches[stack].next_sibling = branches[parent].first_child;
		branches[parent].first_child = stack;
		stack = parent;
	}
}

const struct branch *stack_forest_sum(struct stack_forest *forest)
{
	struct branch *branches = forest->branches;
	bool is_new = true;

	for (uint32_t at = branches[0].first_child; at;) {
		while (is_new && branches[at].first_child)
			at = branches[at].first_child;

		uint32_t parent = parent_of(forest, at);

		branches[parent].samples += branches[at].samples;
		branches[parent].weight += branches[at].weight;
		is_new = branches[at].next_sibling;
		at = branches[at].next_sibling ?: parent;
	}
	return branches;
}

void stack_forest_drain(struct stack_forest *forest, const struct stack_visitor *visitor)
{
	struct branch *branches = forest->branches;
	uint32_t at = 0;

	while (at || branches[0].first_child) {
		uint32_t child = branches[at].first_child;

		if (child) {
			branches[at].first_child = branches[child].next_sibling;
			at = child;
			if (visitor)
				visitor->enter(visitor->context,
					       recording_stack(forest->recording, at)->location);
			continue;
		}
		uint32_t parent = parent_of(forest, at);

		if (visitor)
			visitor->leave(visitor->context,
				       recording_stack(forest->recording, at)->location,
				       branches[at].weight);
		branches[parent].weight += branches[at].weight;
		branches[at] = (struct branch){0};
		at = parent;
	}
}

void stack_forest_destroy(struct stack_forest *forest)
{
	free(forest->branches);
	free(forest);
}
