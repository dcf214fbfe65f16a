#include "stack_functions.h"

void stack_functions_list(struct stack_functions *list, const struct profile *profile,
			  uint32_t stack)
{
	array_for_each(id, &list->ids)
		list->is_listed.items[*id] = false;
	list->ids.count = 0;
	while (!stack_is_empty(stack)) {
		const struct stack_node *node = recording_stack(profile->recording, stack);
		const uint32_t *ids;

		if (node->caller == STACK_UNSEEN)
			return;

		size_t count = source_functions_at(profile->functions, node->location, &ids);

		for (size_t i = 0; i < count; i++) {
			if (ids[i] >= list->is_listed.count)
				array_extend(&list->is_listed, (size_t)ids[i] + 1);
			if (!list->is_listed.items[ids[i]])
				array_push(&list->ids, ids[i]);
			list->is_listed.items[ids[i]] = true;
		}
		stack = node->caller;
	}
}

void stack_functions_free(struct stack_functions *list)
{
	array_free(&list->ids);
	array_free(&list->is_listed);
}
