#include "held_stack.h"

void held_stack_set(struct held_stack *held, const struct recording *recording, uint32_t stack)
{
	held->id = stack;
	held->frames.count = 0;
	for (; !stack_is_empty(stack); stack = recording_stack(recording, stack)->caller)
		array_push(&held->frames,
			   *recording_location(recording,
					       recording_stack(recording, stack)->location));
	held->end = stack;
}

uint32_t held_stack_id(struct held_stack *held, struct recording *recording)
{
	if (held->id)
		return held->id;
	held->id = held->end;
	for (size_t i = held->frames.count; i--;) {
		const struct location *frame = &held->frames.items[i];

		held->id = recording_add_stack(recording, held->id,
					       recording_add_location(recording, frame->module,
								      frame->address, frame->kind));
	}
	return held->id;
}
