/* Drives an armprof.data or a perf.data through the pipeline. */
#pragma once

#include "base/input.h"
#include "object/store.h"

/*
 * Adds the input to `recording` as one more run, and passes its samples to `sink` in time order.
 * Damage marks the run and adds a warning; it is an error only if nothing is usable.
 */
struct error *pipeline_read(const char *path, struct recording *recording,
			    struct object_store *store, struct sample_sink sink);

/* The same for an open input, which messages call `path`. */
struct error *pipeline_read_input(struct input *input, const char *path,
				  struct recording *recording, struct object_store *store,
				  struct sample_sink sink);
