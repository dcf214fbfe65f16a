/*
 * Allocation that does not return NULL, and scope-bound ownership.
 *
 * When memory runs out the handler ends the process. That is safe at any point: what a recorder
 * has written stands alone, and its workload does not depend on it.
 */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h> /* MIN, MAX */

#include "base/error.h"

#define ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

/* `handler` must not return. Without one, the process aborts. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

ALLOCATES void *must_malloc(size_t size);
ALLOCATES void *must_calloc(size_t count, size_t size);
ALLOCATES void *must_reallocarray(void *items, size_t count, size_t size);
ALLOCATES void *must_memdup(const void *bytes, size_t size);
ALLOCATES char *must_strdup(const char *text);
ALLOCATES char *must_strndup(const char *text, size_t length);
ALLOCATES PRINTF_LIKE(1) char *must_asprintf(const char *format, ...);
ALLOCATES __attribute__((format(printf, 1, 0))) char *must_vasprintf(const char *format,
								     va_list args);

/* In a function that takes `format, ...`: the formatted text, for the caller to free. */
#define FORMAT_ARGUMENTS(format)                                                                   \
	({                                                                                         \
		va_list args_;                                                                     \
		va_start(args_, format);                                                           \
		char *text_ = must_vasprintf(format, args_);                                       \
		va_end(args_);                                                                     \
		text_;                                                                             \
	})

#define NEW(type) ((type *)must_calloc(1, sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline void free_at_scope_end(void *pointer)
{
	free(*(void **)pointer);
}
#define AUTO_FREE __attribute__((cleanup(free_at_scope_end)))

/* After DEFINE_AUTO(thing), `AUTO(thing) *x` is passed to thing_destroy() at the end of scope. */
#define DEFINE_AUTO(name)                                                                          \
	static inline void name##_at_scope_end(struct name **pointer)                              \
	{                                                                                          \
		if (*pointer)                                                                      \
			name##_destroy(*pointer);                                                  \
	}
#define AUTO(name) __attribute__((cleanup(name##_at_scope_end))) struct name

/* Hands an AUTO pointer on, so that it outlives its scope. */
#define TAKE(pointer)                                                                              \
	({                                                                                         \
		__auto_type taken_ = (pointer);                                                    \
		(pointer) = NULL;                                                                  \
		taken_;                                                                            \
	})
