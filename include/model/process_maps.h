/* A live process's mappings, as /proc lists them now. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "model/record.h"

struct process_maps {
	struct raw_mapping *items; /* by address */
	size_t count, capacity;
	struct buffer text; /* holds the paths */
};

/* Empty if the process is gone, or is another user's. */
struct process_maps process_maps_read(uint32_t pid);

/* NULL where nothing is mapped. */
const struct raw_mapping *process_maps_find(const struct process_maps *maps, uint64_t runtime_addr);

void process_maps_free(struct process_maps *maps);
#define AUTO_MAPS __attribute__((cleanup(process_maps_free)))

/* Whether two paths are the same but for the mark of a deleted file. */
bool mapped_paths_match(const char *a, const char *b);
