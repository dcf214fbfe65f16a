/* A radix sort from the lowest digit up. Only items at one address are compared. */
#include "model/address_sort.h"

#include <stdint.h>
#include <string.h>

#include "base/array.h"

#define DIGIT_BITS 11
#define DIGIT_VALUES (1U << DIGIT_BITS)

/* Below this, going through a digit's counters costs more than comparing. */
#define FEWEST_FOR_RADIX 256

static uint64_t address_at(const char *item)
{
	uint64_t address;

	memcpy(&address, item, sizeof(address));
	return address;
}

/* Keeps the order of items with the same digit. */
static void distribute(const char *from, char *to, size_t size, size_t item_size, unsigned shift)
{
	size_t offsets[DIGIT_VALUES + 1] = {0};

	for (size_t at = 0; at < size; at += item_size)
		offsets[(address_at(from + at) >> shift) % DIGIT_VALUES + 1] += item_size;
	for (unsigned digit = 1; digit < DIGIT_VALUES; digit++)
		offsets[digit] += offsets[digit - 1];
	for (size_t at = 0; at < size; at += item_size) {
		size_t *offset = &offsets[(address_at(from + at) >> shift) % DIGIT_VALUES];

		memcpy(to + *offset, from + at, item_size);
		*offset += item_size;
	}
}

static void sort_addresses(char *items, size_t size, size_t item_size)
{
	AUTO_FREE char *spare = must_malloc(size);
	char *sorted = items;
	uint64_t differing = 0;

	for (size_t at = 0; at < size; at += item_size)
		differing |= address_at(items + at) ^ address_at(items);
	while (differing) {
		unsigned shift = (unsigned)__builtin_ctzll(differing);
		char *other = sorted == items ? spare : items;

		distribute(sorted, other, size, item_size, shift);
		sorted = other;
		differing &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
	}
	if (sorted != items)
		memcpy(items, sorted, size);
}

void address_sort(void *items, size_t count, size_t item_size,
		  int (*compare)(const void *, const void *))
{
	char *bytes = items;
	size_t size = count * item_size;

	if (count < FEWEST_FOR_RADIX) {
		array_sort_items(items, count, item_size, compare);
		return;
	}
	sort_addresses(bytes, size, item_size);
	for (size_t first = 0, next = 0; first < size; first = next) {
		while (next < size && address_at(bytes + next) == address_at(bytes + first))
			next += item_size;
		if (next - first > item_size)
			qsort(bytes + first, (next - first) / item_size, item_size, compare);
	}
}
