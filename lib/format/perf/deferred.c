#include "deferred.h"

/* The samples of one stay in the kernel, in the file's order. */
struct waiting {
	ARRAY(struct record *) samples;
	uint64_t oldest;
};

struct stored_chain {
	size_t count;
	uint64_t addresses[];
};

static struct error *pass_with(struct deferred_chains *deferred, const struct record *record,
			       const struct stored_chain *chain)
{
	struct record whole = *record;

	if (chain)
		whole.sample.user_chain = (struct chain){chain->addresses, chain->count};
	return deferred->sink.take(deferred->sink.context, record_clone(&whole));
}

static void free_waiting(void *pointer)
{
	struct waiting *waiting = pointer;

	array_for_each(sample, &waiting->samples)
		free(*sample);
	array_free(&waiting->samples);
	free(waiting);
}

static struct error *release(struct deferred_chains *deferred, uint64_t cookie,
			     const struct stored_chain *chain)
{
	struct waiting *waiting = map_get_pointer(&deferred->waiting, cookie);

	if (!waiting)
		return NULL;
	array_for_each(sample, &waiting->samples)
		TRY(pass_with(deferred, *sample, chain));
	map_set(&deferred->waiting, cookie, 0);
	free_waiting(waiting);
	return NULL;
}

struct error *deferred_take_sample(struct deferred_chains *deferred, uint64_t cookie,
				   const struct record *record)
{
	const struct stored_chain *chain = map_get_pointer(&deferred->chains, cookie);
	struct waiting *waiting = map_get_pointer(&deferred->waiting, cookie);

	if (!chain)
		chain = map_get_pointer(&deferred->earlier_chains, cookie);
	if (chain)
		return pass_with(deferred, record, chain);
	if (!waiting) {
		waiting = NEW(struct waiting);
		waiting->oldest = record->time;
		map_set_pointer(&deferred->waiting, cookie, waiting);
	}
	waiting->oldest = MIN(waiting->oldest, record->time);
	array_push(&waiting->samples, record_clone(record));
	return NULL;
}

struct error *deferred_take_chain(struct deferred_chains *deferred, struct cursor *body)
{
	uint64_t cookie = cursor_u64(body), count = cursor_u64(body);

	if (body->failed || count > body->left / sizeof(uint64_t)) {
		cursor_fail(body);
		return NULL;
	}

	struct stored_chain *chain = must_malloc(sizeof(*chain) + count * sizeof(uint64_t));

	for (chain->count = 0; chain->count < count; chain->count++)
		chain->addresses[chain->count] = cursor_u64(body);
	free(map_get_pointer(&deferred->chains, cookie));
	map_set_pointer(&deferred->chains, cookie, chain);
	return release(deferred, cookie, chain);
}

void deferred_note_exit(struct deferred_chains *deferred, const struct record *record)
{
	if (deferred->waiting.count)
		map_set(&deferred->exit_times, record->tid, record->time);
}

static bool is_in_vain(const struct deferred_chains *deferred, const struct waiting *waiting,
		       uint64_t time)
{
	uint64_t exited = map_get(&deferred->exit_times, waiting->samples.items[0]->tid);

	return time == UINT64_MAX || (exited && exited <= time);
}

struct error *deferred_settle(struct deferred_chains *deferred, uint64_t *time)
{
	AUTO_ARRAY ARRAY(uint64_t) given_up = {0};
	uint64_t settled = *time;

	for (size_t i = 0; i < deferred->waiting.capacity; i++) {
		uint64_t cookie = deferred->waiting.slots[i].key;

		if (!deferred->waiting.slots[i].value)
			continue;

		const struct waiting *waiting = map_get_pointer(&deferred->waiting, cookie);

		if (is_in_vain(deferred, waiting, settled))
			array_push(&given_up, cookie);
		else
			*time = MIN(*time, waiting->oldest - (waiting->oldest != 0));
	}
	array_for_each(cookie, &given_up)
		TRY(release(deferred, *cookie, NULL));
	if (!deferred->waiting.count)
		map_free(&deferred->exit_times, NULL);
	map_free(&deferred->earlier_chains, free);
	deferred->earlier_chains = deferred->chains;
	deferred->chains = (struct map){0};
	return NULL;
}

void deferred_free(struct deferred_chains *deferred)
{
	map_free(&deferred->waiting, free_waiting);
	map_free(&deferred->chains, free);
	map_free(&deferred->earlier_chains, free);
	map_free(&deferred->exit_times, NULL);
}
