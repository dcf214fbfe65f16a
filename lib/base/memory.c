#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
	exhaustion_handler = handler;
}

void memory_exhausted(void)
{
	if (exhaustion_handler)
		exhaustion_handler();
	abort();
}

static void *checked(void *allocation)
{
	if (!allocation)
		memory_exhausted();
	return allocation;
}

void *must_malloc(size_t size)
{
	return checked(malloc(MAX(size, 1)));
}

void *must_calloc(size_t count, size_t size)
{
	return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *must_reallocarray(void *items, size_t count, size_t size)
{
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes))
		memory_exhausted();
	return checked(realloc(items, MAX(bytes, 1)));
}

void *must_memdup(const void *bytes, size_t size)
{
	void *copy = must_malloc(size);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *must_strdup(const char *text)
{
	return checked(strdup(text));
}

char *must_strndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *must_vasprintf(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		memory_exhausted();
	return text;
}

char *must_asprintf(const char *format, ...)
{
	return FORMAT_ARGUMENTS(format);
}
