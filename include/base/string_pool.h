/* Keeps one copy of each string, so that equal strings are equal pointers. Zeroed is empty. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"

struct string_pool {
	struct arena arena;
	struct map by_hash;
};

/* NULL stays NULL. */
const char *string_pool_add(struct string_pool *pool, const char *text);

/* `text` need not be terminated, and ends early at a NUL. */
const char *string_pool_add_span(struct string_pool *pool, const char *text, size_t length);

void string_pool_free(struct string_pool *pool);
