#include "profile/function_details.h"

#include "base/text.h"

static const struct source_function *caller_of(const struct profile *view, uint32_t stack,
					       const struct source_function *function)
{
	for (; !stack_is_empty(stack); stack = recording_stack(view->recording, stack)->caller) {
		const uint32_t *ids;
		size_t count = source_functions_at(
			view->functions, recording_stack(view->recording, stack)->location, &ids);

		for (size_t i = 0; i < count; i++)
			if (source_function(view->functions, ids[i]) != function)
				return source_function(view->functions, ids[i]);
	}
	return NULL;
}

static void add_caller(struct function_details *details, struct map *indexes,
		       const struct source_function *caller, uint64_t weight)
{
	size_t index = (map_get(indexes, (uintptr_t)caller) ?: details->callers.count + 1) - 1;

	map_set(indexes, (uintptr_t)caller, index + 1);
	array_extend(&details->callers, index + 1);
	details->callers.items[index].function = caller;
	details->callers.items[index].weight += weight;
}

static int compare_lines(const void *left, const void *right)
{
	const struct line_share *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: text_compare(a->file, b->file) ?: COMPARE(a->line, b->line);
}

static int compare_callers(const void *left, const void *right)
{
	const struct caller_share *a = left, *b = right;

	return COMPARE(b->weight, a->weight)
		       ?: text_compare(a->function->label, b->function->label);
}

struct function_details function_details_of(const struct profile *view, uint32_t event,
					    const struct source_function *function)
{
	struct intern_table lines = INTERN_TABLE(
		offsetof(struct line_share, line) + sizeof(uint32_t), sizeof(struct line_share));
	struct function_details details = {0};
	struct map indexes = {0};

	array_for_each(tally, &view->tallies) {
		if (tally->event != event ||
		    profile_function(view, profile_pc(view, tally), 0) != function)
			continue;

		const struct source_function *caller = caller_of(view, tally->stack, function);
		const struct source_frame *frame;

		if (caller)
			add_caller(&details, &indexes, caller, tally->weight);
		symbolizer_frames(view->symbolizer, profile_pc(view, tally), true, &frame);
		if (!frame->file || !frame->line)
			continue;

		uint32_t id = intern(
			&lines, &(struct line_share){.file = frame->file, .line = frame->line});

		((struct line_share *)intern_item(&lines, id))->weight += tally->weight;
	}
	details.lines.items = TAKE(lines.items);
	details.lines.count = details.lines.capacity = lines.count;
	array_sort(&details.lines, compare_lines);
	array_sort(&details.callers, compare_callers);
	intern_free(&lines);
	map_free(&indexes, NULL);
	return details;
}

void function_details_free(struct function_details *details)
{
	array_free(&details->lines);
	array_free(&details->callers);
}
