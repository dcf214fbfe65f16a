/* Where a view's result goes: standard output, or a file that is replaced whole or not at all. */
#pragma once

#include <stdio.h>

#include "model/recording.h"

struct destination;

/* NULL and "-" are standard output. Refuses a file that `recording` was read from. */
struct error *destination_open(const char *path, bool allow_terminal,
			       const struct recording *recording, struct destination **destination);

/* Fails if `path` is a file that `recording` was read from. */
struct error *destination_check_inputs(const char *path, const struct recording *recording);

FILE *destination_stream(const struct destination *destination);

/* Puts the file in place if all of it was written. Standard output is left for main() to check. */
struct error *destination_commit(struct destination *destination);

/* Removes what was not committed, as Ctrl-C does too. */
void destination_destroy(struct destination *destination);
DEFINE_AUTO(destination)
