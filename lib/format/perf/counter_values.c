#include "counter_values.h"

#include <stdbool.h>

#define LINGERING_THREADS 2048

uint64_t counter_values_gain(struct counter_values *known, uint64_t id, uint32_t tid,
			     uint64_t value)
{
	uint64_t key = id ^ key_pair(tid, 0), before = map_get(&known->values, key);

	map_set(&known->values, key, value);
	/* A value falls where a new thread has an old one's id. */
	return value < before ? value : value - before;
}

void counter_values_note_start(struct counter_values *known, uint32_t tid)
{
	map_set(&known->ended, tid, 0);
	map_set(&known->ended_earlier, tid, 0);
}

void counter_values_note_end(struct counter_values *known, uint32_t tid)
{
	if (!known->values.count || !tid)
		return;
	map_set(&known->ended, tid, true);
	if (known->ended.count < LINGERING_THREADS)
		return;

	struct counter_values old = *known;

	*known = (struct counter_values){.ended_earlier = old.ended};
	for (size_t i = 0; i < old.values.capacity; i++) {
		const struct map_slot *slot = &old.values.slots[i];

		if (slot->value && !map_get(&old.ended_earlier, slot->key >> 32))
			map_set(&known->values, slot->key, slot->value);
	}
	map_free(&old.values, NULL);
	map_free(&old.ended_earlier, NULL);
}

void counter_values_free(struct counter_values *known)
{
	map_free(&known->values, NULL);
	map_free(&known->ended, NULL);
	map_free(&known->ended_earlier, NULL);
}
