/* C++ and Rust names without their parameters and template arguments. */
#pragma once

#include "base/buffer.h"

/* Offsets into a name, in ascending order. */
struct reveals {
	size_t *items;
	size_t count, capacity;
};

/* `signature` has no return type. Arguments stay only where they hold one of the offsets. */
void short_name_write(struct buffer *out, const char *signature, const struct reveals *reveals);

/* The length of a short name up to its last word, if it names a lambda or closure; else 0. */
size_t short_name_lambda_end(const char *short_name);

/* The part after the last "::". */
const char *short_name_last_part(const char *short_name);
