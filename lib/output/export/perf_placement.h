/*
 * Run-time addresses for a recording's locations. A module lies where it was first seen, unless
 * another one already does, as happens between processes and between merged runs.
 */
#pragma once

#include "format/perf_writer.h"
#include "object/store.h"

struct perf_placement;

/* Warns of each file that is not at hand. */
struct perf_placement *perf_placement_create(struct recording *recording,
					     struct object_store *store);

uint64_t perf_placement_address(const struct perf_placement *placement,
				const struct location *location);

/* The mapping that gives that address its meaning; false if there is none. */
bool perf_placement_mapping(const struct perf_placement *placement, const struct location *location,
			    struct raw_mapping *mapping);

/* Adds the files that have build IDs. Their paths last as long as the recording. */
void perf_placement_list_files(const struct perf_placement *placement,
			       struct perf_summary *summary);

void perf_placement_destroy(struct perf_placement *placement);
DEFINE_AUTO(perf_placement)
