#include "forgetting.h"

#include "base/clock.h"

/* A thread is still sampled for a moment after its exit, and a JIT's map still read. */
#define LINGERING NS_PER_S
/* A file that is held takes mappings of ours and, once it is deleted, space on the disk. */
#define MANY_MODULES 64
#define LOOK_INTERVAL (60 * NS_PER_S)

static size_t count_modules(const struct recording *recording)
{
	return recording->modules.count - recording->free_module_ids.count;
}

/* Returns how many are not kept. */
static size_t mark_modules(struct forgetter *forgetter, uint64_t time)
{
	const struct recording *recording = forgetter->recording;
	size_t kept = 0;

	free(forgetter->keep);
	forgetter->keep = must_calloc(recording->modules.count, sizeof(*forgetter->keep));
	forgetter->keep[0] = true;
	stages_mark_modules(forgetter->stages, time - MIN(time, LINGERING), forgetter->keep);
	for (uint32_t id = 0; id < recording->modules.count; id++) {
		forgetter->keep[id] |= module_is_kernel(recording_module(recording, id));
		kept += forgetter->keep[id];
	}
	forgetter->modules_then = count_modules(recording);
	return forgetter->modules_then - kept;
}

static size_t bytes_apart(const struct forgetter *forgetter, size_t sink_bytes)
{
	return stages_footprint(forgetter->stages) + sink_bytes;
}

enum forgetting forgetter_decide(struct forgetter *forgetter, uint64_t time, size_t sink_bytes)
{
	bool is_over = budget_is_exceeded(forgetter->budget, bytes_apart(forgetter, sink_bytes));
	bool has_many =
		count_modules(forgetter->recording) >= forgetter->modules_then + MANY_MODULES;
	bool is_due = forgetter->next_look && time >= forgetter->next_look;

	if (is_over || is_due || has_many || !forgetter->next_look) {
		size_t unmapped = mark_modules(forgetter, time);

		/* Of many new ones, the last still linger. */
		forgetter->next_look = time + (has_many ? 2 * LINGERING : LOOK_INTERVAL);
		if (is_over || unmapped >= (is_due ? 1 : MANY_MODULES))
			return FORGET_ALL;
	}
	return forgetter_has_many_stacks(forgetter) ? FORGET_STACKS : FORGET_NOTHING;
}

void forgetter_note_done(struct forgetter *forgetter, size_t sink_bytes)
{
	forgetter->modules_then = count_modules(forgetter->recording);
	budget_note_forgotten(forgetter->budget, bytes_apart(forgetter, sink_bytes));
}
