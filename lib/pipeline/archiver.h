/* The recording end of the pipeline: names what is new, and decides when to write a chunk. */
#pragma once

#include "format/data.h"
#include "symbolize/namer.h"

struct archiver;

/* Writes the header. `max_size` is 0 for no limit. Errors say only the cause. */
struct error *archiver_create(int fd, struct recording *recording, struct namer *namer,
			      uint64_t max_size, struct archiver **archiver);

/* Once the recording is full, samples are passed over. */
struct error *archiver_add(struct archiver *archiver, const struct sample *sample,
			   const struct deferred_stack *deferred);

/* Writes a chunk if one is due. Call it several times a second. */
struct error *archiver_tick(struct archiver *archiver);

/* Writes what is left and closes the recording. Then adds the warnings that its readers will. */
struct error *archiver_finish(struct archiver *archiver);

struct archived {
	uint64_t samples, bytes;
	bool is_full;
};

struct archived archiver_progress(const struct archiver *archiver);

void archiver_destroy(struct archiver *archiver);
