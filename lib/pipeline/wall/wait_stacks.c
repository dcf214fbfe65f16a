#include "wait_stacks.h"

#include "capture/live_thread.h"

void wait_take_departure(struct lives *lives, struct life *life, const struct stack_source *source,
			 const struct record *departure)
{
	life_clear_wait(life);
	held_stack_set(&life->stack, lives->recording,
		       source->build(source->context, departure, &departure->sample));
	if (!stack_end_is_truncated(life->stack.end))
		return;

	struct record rest = *departure;

	rest.sample.stack = (struct stack_copy){0};
	rest.sample.stack_dropped = false;
	life->departure = record_clone(&rest);
	if (life->stack.end == STACK_COPY_ENDED)
		held_stack_set_end(&life->stack, STACK_SHORT_COPY);
}

void wait_take_look(struct lives *lives, struct life *life, const struct stack_source *source,
		    const struct record *record)
{
	const struct raw_look *look = &record->look;

	life->was_looked_at = true;
	free(life->what);
	life->what =
		look->what ? socket_names_resolve(&lives->sockets, life->tid, look->what) : NULL;
	life->holder_tid = look->holder_tid;

	bool may_go_further = life->departure || life->stack.end == STACK_COPY_ENDED;

	if (look->sighting != SIGHTED_BLOCKED ||
	    (held_stack_is_known(&life->stack) && !(may_go_further && look->stack.size) &&
	     !look->runtime_notes.size))
		return;

	uint64_t registers[2];
	struct raw_sample sample =
		look_as_sample(look, lives->recording->runs.items[0].arch, registers);
	bool has_registers = life->departure && life->departure->sample.registers.word_size;

	/* No switch lies between the two, so the kernel's registers and frames still hold. */
	if (has_registers) {
		sample = life->departure->sample;
		sample.stack = look->stack;
		sample.runtime_notes = look->runtime_notes;
	}
	held_stack_set(&life->stack, lives->recording,
		       source->build(source->context, record, &sample));
	if (!has_registers && life->stack.end == STACK_NO_RULE)
		held_stack_set_end(&life->stack, STACK_REGISTER_WITHHELD);
	if (life->stack.end != STACK_COPY_ENDED)
		free(TAKE(life->departure));
}
