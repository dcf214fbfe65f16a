#include "base/hash.h"

#include "base/cursor.h"
#include "base/memory.h"

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
	struct cursor rest = cursor_over(bytes, size, false);
	uint64_t hash = hash_u64(seed + size + 1), tail = 0;

	while (rest.left >= 8)
		hash = hash_u64(hash ^ cursor_u64(&rest));
	for (unsigned shift = 0; rest.left; shift += 8)
		tail |= (uint64_t)cursor_u8(&rest) << shift;
	return hash_u64(hash_u64(hash ^ tail));
}

static size_t home_of(const struct map *map, uint64_t key)
{
	return (hash_u64(key) >> 16) & (map->capacity - 1);
}

/* The key's slot, or the empty one where it belongs. */
static struct map_slot *find_slot(const struct map *map, uint64_t key)
{
	size_t index = home_of(map, key);

	while (map->slots[index].value && map->slots[index].key != key)
		index = (index + 1) & (map->capacity - 1);
	return &map->slots[index];
}

static void grow(struct map *map)
{
	struct map old = *map;

	map->capacity = old.capacity ? 2 * old.capacity : 16;
	map->slots = must_calloc(map->capacity, sizeof(*map->slots));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].value)
			*find_slot(map, old.slots[i].key) = old.slots[i];
	free(old.slots);
}

/* Moves later entries of the run back, so that no search stops early at the hole. */
static void remove_slot(struct map *map, size_t hole)
{
	size_t mask = map->capacity - 1;

	for (size_t next = (hole + 1) & mask; map->slots[next].value; next = (next + 1) & mask) {
		size_t displacement = (next - home_of(map, map->slots[next].key)) & mask;

		if (displacement >= ((next - hole) & mask)) {
			map->slots[hole] = map->slots[next];
			hole = next;
		}
	}
	map->slots[hole].value = 0;
	map->count--;
}

uint64_t map_get(const struct map *map, uint64_t key)
{
	return map->count ? find_slot(map, key)->value : 0;
}

void map_set(struct map *map, uint64_t key, uint64_t value)
{
	if (map->count >= map->capacity / 4 * 3)
		grow(map);

	struct map_slot *slot = find_slot(map, key);

	if (value) {
		map->count += !slot->value;
		*slot = (struct map_slot){key, value};
	} else if (slot->value) {
		remove_slot(map, slot - map->slots);
	}
}

void map_free(struct map *map, void (*destroy)(void *))
{
	for (size_t i = 0; destroy && i < map->capacity; i++)
		if (map->slots[i].value)
			destroy(map_get_pointer(map, map->slots[i].key));
	free(map->slots);
	*map = (struct map){0};
}
