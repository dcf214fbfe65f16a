/*
 * The lines of an interpreted function. Each has the samples in which it is the innermost
 * interpreted frame, since most of a line's time is spent in the native code that it calls.
 */
#pragma once

#include "listing.h"

/* Lists `function` or, if that is NULL, all that are called `name`. False if there is none. */
bool script_listing_print(struct profile *profile, const struct source_function *function,
			  const char *name, struct listing_printer *printer);
