#include "base/string_pool.h"

#include <string.h>

const char *string_pool_add(struct string_pool *pool, const char *text)
{
	return text ? string_pool_add_span(pool, text, strlen(text)) : NULL;
}

const char *string_pool_add_span(struct string_pool *pool, const char *text, size_t length)
{
	length = length ? strnlen(text, length) : 0;

	/* Strings with one hash take consecutive keys. */
	for (uint64_t key = hash_bytes(text, length, 0);; key++) {
		const char *known = map_get_pointer(&pool->by_hash, key);

		if (!known) {
			known = arena_string(&pool->arena, text, length);
			map_set_pointer(&pool->by_hash, key, known);
			return known;
		}
		if ((!length || strncmp(known, text, length) == 0) && !known[length])
			return known;
	}
}

void string_pool_free(struct string_pool *pool)
{
	arena_free(&pool->arena);
	map_free(&pool->by_hash, NULL);
}
