#include "machine/address_space.h"

#include <string.h>

#include "base/array.h"

static size_t first_ending_after(const struct address_space *space, uint64_t runtime_addr)
{
	size_t low = 0, high = space->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (space->items[middle].end <= runtime_addr)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void address_space_map(struct address_space *space, const struct mapping *mapping)
{
	if (mapping->end <= mapping->start)
		return;

	size_t first = first_ending_after(space, mapping->start), after = first, count = 0;
	struct mapping pieces[3];

	while (after < space->count && space->items[after].start < mapping->end)
		after++;
	if (after > first && space->items[first].start < mapping->start) {
		pieces[count] = space->items[first];
		pieces[count++].end = mapping->start;
	}
	pieces[count++] = *mapping;
	if (after > first && space->items[after - 1].end > mapping->end) {
		pieces[count] = space->items[after - 1];
		pieces[count++].start = mapping->end;
	}

	size_t following = space->count - after;

	array_reserve(space, first + count + following);
	memmove(space->items + first + count, space->items + after, following * sizeof(*pieces));
	memcpy(space->items + first, pieces, count * sizeof(*pieces));
	space->count = first + count + following;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t runtime_addr)
{
	size_t index = first_ending_after(space, runtime_addr);

	if (index == space->count || space->items[index].start > runtime_addr)
		return NULL;
	return &space->items[index];
}

const struct mapping *address_space_find_below(const struct address_space *space,
					       uint64_t runtime_addr)
{
	size_t index = first_ending_after(space, runtime_addr);

	return index ? &space->items[index - 1] : NULL;
}

void address_space_free(struct address_space *space)
{
	array_free(space);
}
