/* Which earlier file an output may take the place of. */
#pragma once

#include "base/output_file.h"
#include "output_path.h"

/*
 * Fails, saying only why, unless `path` is free or holds a result of the same kind. `*backup` is
 * the name under which that must be kept, or NULL; the caller frees it.
 */
struct error *replacing_check(const struct output_path *path, const struct output_options *options,
			      char **backup);
