#include "held_stack.h"

#include <string.h>

#include "model/script_code.h"

void held_stack_set(struct held_stack *held, const struct recording *recording, uint32_t stack)
{
	held->id = stack;
	held->frames.count = held->script_names.size = 0;
	for (; !stack_is_empty(stack); stack = recording_stack(recording, stack)->caller) {
		const struct location *location =
			recording_location(recording, recording_stack(recording, stack)->location);
		const char *name = module_is_script(recording, location->module)
					   ? recording_function(recording, location->function)->name
					   : NULL;

		array_push(&held->frames,
			   (struct held_frame){location->address, location->module, location->kind,
					       name ? held->script_names.size + 1 : 0});
		if (name)
			buffer_put(&held->script_names, name, strlen(name) + 1);
	}
	held->end = stack;
}

uint32_t held_stack_id(struct held_stack *held, struct recording *recording)
{
	const char *names = (const char *)held->script_names.bytes;

	if (held->id)
		return held->id;
	held->id = held->end;
	for (size_t i = held->frames.count; i--;) {
		const struct held_frame *frame = &held->frames.items[i];
		uint32_t location = recording_add_location(recording, frame->module, frame->address,
							   frame->kind);

		if (frame->script_name)
			recording_location(recording, location)->function =
				script_add_function(recording, frame->module, frame->address,
						    names + frame->script_name - 1);
		held->id = recording_add_stack(recording, held->id, location);
	}
	return held->id;
}

void held_stack_free(struct held_stack *held)
{
	array_free(&held->frames);
	buffer_free(&held->script_names);
}
