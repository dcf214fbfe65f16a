/* Gives each distinct item a dense id, in order of first appearance. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first `key_size` bytes of an item are its key and must have no padding; the rest is data. */
struct intern_table {
	size_t key_size, item_size;
	void *items; /* moves when an item is added */
	size_t count, capacity;
	uint32_t *slots;
	size_t slot_count, used_slots;
};

#define INTERN_TABLE(key_bytes, item_bytes)                                                        \
	((struct intern_table){.key_size = (key_bytes), .item_size = (item_bytes)})

#define INTERN_ABSENT UINT32_MAX

/* A new item's data is zeroed, and its id is the count before the call. */
uint32_t intern(struct intern_table *table, const void *key);

/* Adds an item that no look-up will find, for a caller that can tell its id in another way. */
uint32_t intern_append(struct intern_table *table, const void *key);

uint32_t intern_find(const struct intern_table *table, const void *key);

static inline void *intern_item(const struct intern_table *table, uint32_t id)
{
	return (char *)table->items + (size_t)id * table->item_size;
}

void intern_free(struct intern_table *table);
