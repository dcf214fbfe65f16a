#include "machine/address_space.h"

#include <string.h>

#include "base/array.h"

static _Atomic size_t last_version;

static size_t first_ending_after(const struct address_space *space, uint64_t runtime_addr)
{
	return COUNT_BEFORE(i, space->count, space->items[i].end <= runtime_addr);
}

static void make_room_at_both_ends(struct address_space *space)
{
	size_t room = space->count / 2 + 8, count = space->count;
	struct mapping *slots = must_reallocarray(NULL, count + 2 * room, sizeof(*slots));

	if (count)
		memcpy(slots + room, space->items, count * sizeof(*slots));
	address_space_free(space);
	*space = (struct address_space){slots + room, count, count + room, .room_below = room};
}

/* mmap() works downwards and brk() upwards, so whichever side is shorter gives way. */
static void replace(struct address_space *space, size_t first, size_t after,
		    const struct mapping *pieces, size_t count)
{
	if (MIN(space->room_below, space->capacity - space->count) < count)
		make_room_at_both_ends(space);

	size_t following = space->count - after;
	ptrdiff_t growth = (ptrdiff_t)count - (ptrdiff_t)(after - first);

	if (first < following) {
		space->items =
			memmove(space->items - growth, space->items, first * sizeof(*pieces));
		space->room_below -= growth;
		space->capacity += growth;
	} else {
		memmove(space->items + first + count, space->items + after,
			following * sizeof(*pieces));
	}
	memcpy(space->items + first, pieces, count * sizeof(*pieces));
	space->count += growth;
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

	replace(space, first, after, pieces, count);
	space->version = ++last_version;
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
	if (space->items)
		free(space->items - space->room_below);
	*space = (struct address_space){0};
}
