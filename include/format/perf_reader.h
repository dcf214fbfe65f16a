/* Reads perf.data: file and pipe mode, compressed, from 32-bit and 64-bit machines. */
#pragma once

#include "base/input.h"
#include "model/recording.h"

/* By the magic number; eight bytes are enough. */
bool perf_data_detect(const uint8_t *bytes, size_t size);

struct record_sink {
	/* Takes over the record. Records come roughly in time order. */
	struct error *(*take)(void *context, struct record *record);
	/* No later record is older than `time`. */
	struct error *(*settle)(void *context, uint64_t time);
	void *context;
};

/*
 * Reads all of `input`. Before the first sample or mapping goes to `sink`, the events are in the
 * recording and run number `run` has its architecture, byte order and call-graph mode, which
 * is CALL_GRAPH_AUTO only where the chains are already unwound. Mappings carry the build
 * IDs that the file lists. Damage after that point marks the run and adds a warning; losses and
 * throttling are passed on as records. The run's start time is that of the first sample, and is
 * right from the first `settle` past it. It ends by settling all, and then gives
 * locations the names that the file stores. Errors do not name the input.
 */
struct error *perf_data_read(struct input *input, struct recording *recording, uint32_t run,
			     struct record_sink sink);

/* If `path` is a folder that perf wrote, an error that says so and what to do; else NULL. */
struct error *perf_data_explain_folder(const char *path);
