#include "model/copier.h"

#include "base/limits.h"
#include "model/script_code.h"

void copier_copy_run(struct copier *copier)
{
	const struct recording *from = copier->from;
	struct recording *to = copier->to;
	uint32_t indexes[LIMIT_EVENTS];

	if (!to->runs.count) {
		recording_add_run(to, from->runs.items);
		recording_add_events(to, from->events.items, from->events.count, indexes);
	}
	to->runs.items->start_time = from->runs.items->start_time;
	to->runs.items->wall_time = from->runs.items->wall_time;
	for (size_t i = 0; i < from->events.count; i++)
		to->events.items[i].totals = from->events.items[i].totals;
	warnings_free(&to->warnings);
	warnings_add_all(&to->warnings, &from->warnings);
}

/* The maps hold each copy's id plus one. */
static uint32_t remember(struct map *copies, uint32_t id, uint32_t copy)
{
	map_set(copies, id, (uint64_t)copy + 1);
	return copy;
}

static uint32_t copy_module(struct copier *copier, uint32_t id)
{
	uint64_t known = map_get(&copier->modules, id);

	if (known)
		return known - 1;

	struct module module = *recording_module(copier->from, id);

	module.generated = NULL;
	return remember(&copier->modules, id, recording_add_module(copier->to, &module));
}

static uint32_t copy_function(struct copier *copier, uint32_t id)
{
	struct function function = *recording_function(copier->from, id);

	function.module = copy_module(copier, function.module);
	return recording_add_function(copier->to, &function);
}

static uint32_t copy_plain_location(struct copier *copier, uint32_t id)
{
	uint64_t known = id ? map_get(&copier->locations, id) : 1;

	if (known)
		return known - 1;

	const struct location *location = recording_location(copier->from, id);
	size_t count = copier->to->locations.count;
	uint32_t copy = recording_add_location(copier->to, copy_module(copier, location->module),
					       location->address, location->kind);

	if (location->function && !recording_location(copier->to, copy)->function) {
		recording_location(copier->to, copy)->function =
			copy_function(copier, location->function);
		copier->named_late |= copy < count;
	}
	return remember(&copier->locations, id, copy);
}

static uint32_t copy_location(struct copier *copier, uint32_t id)
{
	uint32_t script = recording_location(copier->from, id)->script;
	uint32_t plain = copy_plain_location(copier, id);

	return script ? location_with_script(copier->to, plain, copy_plain_location(copier, script))
		      : plain;
}

static uint32_t copy_stack(struct copier *copier, uint32_t id)
{
	AUTO_ARRAY ARRAY(uint32_t) missing = {0};

	for (; !stack_is_empty(id) && !map_get(&copier->stacks, id);
	     id = recording_stack(copier->from, id)->caller)
		array_push(&missing, id);

	uint32_t copy = stack_is_empty(id) ? id : map_get(&copier->stacks, id) - 1;

	while (missing.count) {
		id = missing.items[--missing.count];

		uint32_t location =
			copy_location(copier, recording_stack(copier->from, id)->location);

		copy = remember(&copier->stacks, id,
				recording_add_stack(copier->to, copy, location));
	}
	return copy;
}

static uint32_t copy_thread(struct copier *copier, uint32_t id)
{
	uint64_t known = map_get(&copier->threads, id);

	if (known)
		return known - 1;
	return remember(&copier->threads, id,
			recording_add_thread_copy(copier->to, recording_thread(copier->from, id)));
}

static uint32_t copy_wait(struct copier *copier, uint32_t id)
{
	struct wait wait = *recording_wait(copier->from, id);

	wait.holder = copy_thread(copier, wait.holder);
	wait.waker = copy_thread(copier, wait.waker);
	return recording_add_wait(copier->to, &wait);
}

struct sample copier_copy_sample(struct copier *copier, const struct sample *sample)
{
	struct sample copy = *sample;

	copy.thread = copy_thread(copier, sample->thread);
	copy.stack = copy_stack(copier, sample->stack);
	copy.data = copy_location(copier, sample->data);
	copy.wait = sample->wait ? copy_wait(copier, sample->wait) : 0;
	copy.deferred = NULL;
	copy.payload = (struct payload){0};
	return copy;
}

void copier_clear(struct copier *copier)
{
	map_free(&copier->modules, NULL);
	map_free(&copier->locations, NULL);
	map_free(&copier->stacks, NULL);
	map_free(&copier->threads, NULL);
	*copier = (struct copier){copier->from, copier->to, .named_late = copier->named_late};
}
