/* cmocka with the headers that it needs first, and checks that many tests make. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"

static inline void assert_no_error(struct error *error)
{
	if (error)
		fail_msg("unexpected error: %s", error->message);
}

/* Frees the error. */
static inline void assert_error_says(struct error *error, const char *part)
{
	if (!error || !strstr(error->message, part))
		fail_msg("expected an error with '%s', got: %s", part,
			 error ? error->message : "none");
	error_free(error);
}

/* xorshift64*: the same numbers on every host. `*seed` must not start as 0. */
static inline uint64_t random_next(uint64_t *seed)
{
	*seed ^= *seed >> 12;
	*seed ^= *seed << 25;
	*seed ^= *seed >> 27;
	return *seed * 0x2545f4914f6cdd1dULL;
}

static inline uint64_t random_below(uint64_t *seed, uint64_t bound)
{
	return (random_next(seed) >> 8) % bound;
}
