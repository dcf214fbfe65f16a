#include "stack_wishes.h"

#include <string.h>

#include "base/clock.h"
#include "model/process_maps.h"

#define SMALLEST_WISH (128U << 10)
/* How far down a process's first stack may yet grow. */
#define ROOM_TO_GROW (256U << 20)
/* The next signal may interrupt a deeper call. */
#define SIGNAL_MARGIN (16U << 10)
/* Coroutines can have a mapping each, and a list of mappings is slow to read. */
#define SEEKING_INTERVAL (100 * NS_PER_MS)

bool stack_needed_read(const struct raw_sample *sample, const struct sample_read *read,
		       struct walk_outcome outcome)
{
	if (!outcome.outermost_sp)
		return false;
	return stack_end_needs_read(outcome.end) ||
	       (read && outcome.outermost_sp - read->sp > sample->stack.size);
}

/* Nothing outside the stack's own mapping is ever read. */
static void find_bounds(struct stack_need *need, uint32_t tid, uint64_t sp, size_t largest_read)
{
	uint64_t now = clock_ns(CLOCK_MONOTONIC);

	if (now - need->sought_time < SEEKING_INTERVAL)
		return;
	need->sought_time = now;

	AUTO_MAPS struct process_maps maps = process_maps_read(tid);
	const struct raw_mapping *mapping = process_maps_find(&maps, sp);

	if (!mapping)
		return;

	uint64_t bottom = mapping->start;

	if (strcmp(mapping->path, "[stack]") == 0) {
		uint64_t floor = mapping == maps.items ? 0 : mapping[-1].start + mapping[-1].size;

		bottom -= MIN(bottom - floor, ROOM_TO_GROW);
	}
	need->wish = (struct stack_wish){bottom, mapping->start + mapping->size,
					 .most = need->wish.most ?: largest_read};
}

/* A walk that stops at the depth limit, or in a coroutine, needs far less than there is. */
static void fit_size(struct stack_need *need, const struct sample_read *read,
		     struct walk_outcome outcome, size_t largest_read)
{
	uint64_t used = outcome.outermost_sp - read->sp;
	size_t *most = &need->wish.most;

	if (used <= read->stack.size)
		need->deepest = MAX(need->deepest, (size_t)used);
	if (read->stack.size < *most)
		return;
	*most = stack_end_needs_read(outcome.end) ? 2 * *most
						  : MAX(2 * need->deepest, SMALLEST_WISH);
	*most = MIN(*most, largest_read);
}

bool stack_need_update(struct stack_need *need, uint32_t tid, const struct sample_read *read,
		       struct walk_outcome outcome, size_t largest_read)
{
	struct stack_wish *wish = &need->wish;
	uint64_t sp = outcome.outermost_sp;
	size_t most = wish->most;

	if (read)
		fit_size(need, read, outcome, largest_read);
	if (!stack_end_needs_read(outcome.end))
		return wish->most != most;
	if (!stack_wish_holds(wish, sp))
		find_bounds(need, tid, sp, largest_read);
	if (outcome.end == STACK_OTHER_STACK && stack_wish_holds(wish, sp))
		wish->under_signal = MIN(wish->under_signal ?: UINT64_MAX,
					 sp - MIN(sp - wish->bottom, SIGNAL_MARGIN));
	return wish->top;
}
