/* Growing arrays. A zeroed one is empty; growing moves the items. */
#pragma once

#include <stddef.h>

#include "base/memory.h"

#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot have them */     \
		size_t count, capacity;                                                            \
	}

/* On a local ARRAY: frees the items at the end of scope. */
#define AUTO_ARRAY AUTO_FREE

ALLOCATES void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);
void array_zero_tail(void *items, size_t count, size_t wanted, size_t item_size);
void array_sort_items(void *items, size_t count, size_t item_size,
		      int (*compare)(const void *, const void *));

#define array_item_size(array) sizeof(__typeof__(*(array)->items))

#define array_reserve(array, wanted)                                                               \
	((void)((wanted) > (array)->capacity &&                                                    \
		((array)->items = array_grow((array)->items, &(array)->capacity, (wanted),         \
					     array_item_size(array)))))

/* Appends a value; a struct is written as a compound literal. */
#define array_push(array, ...)                                                                     \
	({                                                                                         \
		__typeof__(*(array)->items) pushed_ = (__VA_ARGS__);                               \
		array_reserve(array, (array)->count + 1);                                          \
		(array)->items[(array)->count++] = pushed_;                                        \
		(void)0;                                                                           \
	})

/* Appends zeroed items until there are at least `wanted`. */
#define array_extend(array, wanted)                                                                \
	({                                                                                         \
		size_t wanted_ = (wanted);                                                         \
		array_reserve(array, wanted_);                                                     \
		array_zero_tail((array)->items, (array)->count, wanted_, array_item_size(array));  \
		(array)->count = MAX((array)->count, wanted_);                                     \
		(void)0;                                                                           \
	})

#define array_last(array) (&(array)->items[(array)->count - 1])

#define array_sort(array, compare)                                                                 \
	array_sort_items((array)->items, (array)->count, array_item_size(array), compare)

/* `item` points to each item in turn. */
#define array_for_each(item, array)                                                                \
	for (__typeof__((array)->items + 0)(item) = (array)->items;                                \
	     (array)->count && (item) < (array)->items + (array)->count; (item)++)

#define array_free(array)                                                                          \
	(free((void *)(array)->items), (array)->items = NULL,                                      \
	 (void)((array)->count = (array)->capacity = 0))

/*
 * Binary search: how many of the first `count` values of `index` satisfy `is_before`, which must
 * hold up to some value and not after it.
 */
#define COUNT_BEFORE(index, count, is_before)                                                      \
	({                                                                                         \
		size_t low_ = 0;                                                                   \
		for (size_t high_ = (count); low_ < high_;) {                                      \
			const size_t(index) = low_ + (high_ - low_) / 2;                           \
			if (is_before)                                                             \
				low_ = (index) + 1;                                                \
			else                                                                       \
				high_ = (index);                                                   \
		}                                                                                  \
		low_;                                                                              \
	})

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct string_list {
	const char **items;
	size_t count, capacity;
};
