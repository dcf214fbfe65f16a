#include "base/array.h"

#include <string.h>

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	*capacity = MAX(wanted, *capacity + *capacity / 2 + 8);
	return must_reallocarray(items, *capacity, item_size);
}

void array_zero_tail(void *items, size_t count, size_t wanted, size_t item_size)
{
	if (wanted > count)
		memset((char *)items + count * item_size, 0, (wanted - count) * item_size);
}

void array_sort_items(void *items, size_t count, size_t item_size,
		      int (*compare)(const void *, const void *))
{
	/* An empty array has no items, and qsort() must not be given NULL. */
	if (count > 1)
		qsort(items, count, item_size, compare);
}
