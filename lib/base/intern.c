#include "base/intern.h"

#include <string.h>

#include "base/array.h"
#include "base/hash.h"

static uint64_t word_at(const void *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

/* Keys are short and nearly always whole words, and this runs for every frame of every sample. */
static uint64_t hash_key(const char *key, size_t size)
{
	uint64_t hash = 0;

	for (; size >= 8; key += 8, size -= 8)
		hash = hash_u64(hash ^ word_at(key));
	return size ? hash_bytes(key, size, hash) : hash;
}

static bool keys_equal(const char *a, const char *b, size_t size)
{
	for (; size >= 8; a += 8, b += 8, size -= 8)
		if (word_at(a) != word_at(b))
			return false;
	return !size || memcmp(a, b, size) == 0;
}

/* A slot holds an id plus one. This is the key's, or the empty one where it belongs. */
static uint32_t *find_slot(const struct intern_table *table, const void *key)
{
	size_t mask = table->slot_count - 1;
	size_t index = (hash_key(key, table->key_size) >> 16) & mask;

	while (table->slots[index] &&
	       !keys_equal(intern_item(table, table->slots[index] - 1), key, table->key_size))
		index = (index + 1) & mask;
	return &table->slots[index];
}

static void grow_slots(struct intern_table *table)
{
	AUTO_FREE uint32_t *old = table->slots;
	size_t old_count = table->slot_count;

	table->slot_count = old_count ? 2 * old_count : 64;
	table->slots = must_calloc(table->slot_count, sizeof(*table->slots));
	for (size_t i = 0; i < old_count; i++)
		if (old[i])
			*find_slot(table, intern_item(table, old[i] - 1)) = old[i];
}

uint32_t intern_append(struct intern_table *table, const void *key)
{
	if (table->count >= UINT32_MAX / 4)
		memory_exhausted();
	if (table->count == table->capacity)
		table->items = array_grow(table->items, &table->capacity, table->count + 1,
					  table->item_size);

	char *item = intern_item(table, table->count);

	memcpy(item, key, table->key_size);
	memset(item + table->key_size, 0, table->item_size - table->key_size);
	return table->count++;
}

uint32_t intern(struct intern_table *table, const void *key)
{
	if (table->used_slots >= table->slot_count / 2)
		grow_slots(table);

	uint32_t *slot = find_slot(table, key);

	if (!*slot) {
		*slot = intern_append(table, key) + 1;
		table->used_slots++;
	}
	return *slot - 1;
}

uint32_t intern_find(const struct intern_table *table, const void *key)
{
	/* An empty slot's 0 wraps round to INTERN_ABSENT. */
	return table->used_slots ? *find_slot(table, key) - 1 : INTERN_ABSENT;
}

void intern_free(struct intern_table *table)
{
	free(table->items);
	free(table->slots);
	*table = INTERN_TABLE(table->key_size, table->item_size);
}
