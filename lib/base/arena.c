#include "base/arena.h"

#include <stdint.h>
#include <string.h>

enum {
	FIRST_BLOCK = 1 << 10,
	LARGEST_BLOCK = 64 << 10,
	ALIGNMENT = 8
};

struct arena_block {
	struct arena_block *previous;
	_Alignas(ALIGNMENT) char bytes[];
};

void *arena_alloc(struct arena *arena, size_t size)
{
	if (size > SIZE_MAX / 2)
		memory_exhausted();
	size = roundup(size, ALIGNMENT);
	if (!arena->block || size > arena->size - arena->used) {
		size_t usual = MIN(MAX(2 * arena->size, FIRST_BLOCK), LARGEST_BLOCK);
		struct arena_block *block = must_calloc(1, sizeof(*block) + MAX(size, usual));

		block->previous = arena->block;
		*arena = (struct arena){.block = block, .size = MAX(size, usual)};
	}
	arena->used += size;
	return arena->block->bytes + arena->used - size;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	void *copy = arena_alloc(arena, size);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
	char *copy = arena_alloc(arena, length + 1);

	return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_ARGUMENTS(format);

	return arena_string(arena, text, strlen(text));
}

void arena_free(struct arena *arena)
{
	while (arena->block) {
		struct arena_block *previous = arena->block->previous;

		free(arena->block);
		arena->block = previous;
	}
	*arena = (struct arena){0};
}
