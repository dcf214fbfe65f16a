/* Many small allocations that never move and are freed together. A zeroed arena is empty. */
#pragma once

#include "base/memory.h"

struct arena {
	struct arena_block *block;
	size_t used, size;
};

/* Zeroed, and aligned for 64-bit values. */
ALLOCATES void *arena_alloc(struct arena *arena, size_t size);
ALLOCATES void *arena_copy(struct arena *arena, const void *bytes, size_t size);
ALLOCATES char *arena_string(struct arena *arena, const char *text, size_t length);
ALLOCATES PRINTF_LIKE(2) char *arena_printf(struct arena *arena, const char *format, ...);
void arena_free(struct arena *arena);
