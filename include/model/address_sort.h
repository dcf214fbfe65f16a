/* Sorting by address, several times faster than qsort() for the tables of a large library. */
#pragma once

#include <stddef.h>

/* An item starts with a uint64_t address, and `compare` must order by that first. */
void address_sort(void *items, size_t count, size_t item_size,
		  int (*compare)(const void *, const void *));
