/* Lists of names that may themselves hold commas and spaces, as C++ functions and threads do. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

/* Marks all that has this name, and says whether anything has. */
typedef bool name_marker(void *context, const char *name);

/*
 * Tries each value whole, then its pieces between commas, then their words. Returns the first
 * word that named nothing, for the caller to free, or NULL.
 */
char *name_list_mark(const struct string_list *values, name_marker *mark, void *context);
