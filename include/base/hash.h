/* Hashing, and the one hash table: a map from 64-bit keys to 64-bit values. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The same on every host. Recordings hold results of it, so it can never change. */
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

static inline uint64_t hash_u64(uint64_t value)
{
	value = (value ^ (value >> 32)) * 0x9e3779b97f4a7c15ULL;
	return value ^ (value >> 29);
}

/* Two ids as one key. */
static inline uint64_t key_pair(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}

/* A zeroed map is empty. A value of 0 means that the key is absent. */
struct map {
	struct map_slot {
		uint64_t key, value;
	} * slots;
	size_t count, capacity;
};

uint64_t map_get(const struct map *map, uint64_t key);

/* Setting 0 removes the key. */
void map_set(struct map *map, uint64_t key, uint64_t value);

static inline void *map_get_pointer(const struct map *map, uint64_t key)
{
	return (void *)(uintptr_t)map_get(map, key); /* NOLINT(performance-no-int-to-ptr) */
}

static inline void map_set_pointer(struct map *map, uint64_t key, const void *pointer)
{
	map_set(map, key, (uintptr_t)pointer);
}

/* `destroy`, if not NULL, is called for each value as a pointer. */
void map_free(struct map *map, void (*destroy)(void *));
