/* Makes text fit a width, and keeps the part that says most. */
#pragma once

#include "base/text.h"

enum shortening {
	SHORTEN_NEVER,
	SHORTEN_END,
	SHORTEN_START,	 /* for paths */
	SHORTEN_COMMAND, /* options go first */
	SHORTEN_LABEL,	 /* of a function: outer scopes go first, then the middle */
	SHORTEN_NAME,	 /* C++ parameters go first, then template arguments, then outer scopes */
};

/* `text` is escaped. The caller frees the result. */
char *shorten(const char *text, size_t width, enum shortening how);

/* What follows a function's name: "+0x1c", or " (+0x1c)" if the name ends in an address itself. */
struct short_text format_offset(const char *function, uint64_t offset);
