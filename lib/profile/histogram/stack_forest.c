#include "stack_forest.h"

/* Links are stack ids. All empty stacks share branch 0, the root; as a link, 0 means none. */
struct branch {
	uint64_t weight;
	uint32_t first_child, next_sibling;
	bool is_linked;
};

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

void stack_forest_add(struct stack_forest *forest, uint32_t stack, uint64_t weight)
{
	struct branch *branches = forest->branches;

	branches[stack].weight += weight;
	while (stack && !branches[stack].is_linked) {
		uint32_t parent = parent_of(forest, stack);

		branches[stack].is_linked = true;
		branches[stack].next_sibling = branches[parent].first_child;
		branches[parent].first_child = stack;
		stack = parent;
	}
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
			visitor->enter(visitor->context,
				       recording_stack(forest->recording, at)->location);
			continue;
		}
		uint32_t parent = parent_of(forest, at);

		visitor->leave(visitor->context, recording_stack(forest->recording, at)->location,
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
