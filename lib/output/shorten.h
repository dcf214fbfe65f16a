/* Makes text fit a width, and keeps the part that says most. */
#pragma once

#include <stddef.h>

enum shortening {
	SHORTEN_NEVER,
	SHORTEN_END,
	SHORTEN_START, /* for paths */
	SHORTEN_NAME,  /* C++ parameters go first, then template arguments, then outer scopes */
};

/* `text` is escaped. The caller frees the result. */
char *shorten(const char *text, size_t width, enum shortening how);
