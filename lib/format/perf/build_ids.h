/* The build IDs that a perf.data lists, by path. */
#pragma once

#include "base/array.h"
#include "base/cursor.h"
#include "base/error.h"
#include "base/hash.h"
#include "model/module.h"

#define LIMIT_PERF_BUILD_IDS (1U << 18)

/* A zeroed list is empty. */
struct perf_build_ids {
	ARRAY(struct build_id) ids;
	struct map by_path; /* index + 1 */
};

/* Fails `contents` if they are malformed. */
struct error *perf_build_ids_read(struct perf_build_ids *list, struct cursor *contents);

/* Gives a mapping that has no build ID the one listed for its file. */
void perf_build_ids_identify(const struct perf_build_ids *list, enum arch_id arch,
			     struct raw_mapping *mapping);

void perf_build_ids_free(struct perf_build_ids *list);
