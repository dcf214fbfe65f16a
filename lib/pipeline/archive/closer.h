/* A thread that completes files and takes them to the disk, while the recording goes on. */
#pragma once

#include "recording_file.h"
#include "segment_ring.h"

struct closing {
	struct recording_file *file;
	struct error *error; /* with one from the start, there may be no file */
	bool is_numbered;
	bool was_asked; /* by recorder_save() */
	uint64_t samples, bytes, duration_ns;

	/* For a file that is not created yet: all of its contents. */
	uint32_t part;
	struct kept_segments segments;
	struct buffer ending;
};

/* Does the work in the calling thread, and leaves the outcome in `error`. */
void closing_run(struct closing *closing);

void closing_destroy(struct closing *closing);
DEFINE_AUTO(closing)

struct closer;

struct error *closer_create(struct closer **closer);

/* Takes it over. They are run in turn. */
void closer_add(struct closer *closer, struct closing *closing);

/* How many have yet to be run. */
size_t closer_count(struct closer *closer);

/* Returns once all have been run. */
void closer_wait(struct closer *closer);

/* Hands back the oldest if it has been run; else NULL. */
struct closing *closer_take(struct closer *closer);

/* Runs what is left first. */
void closer_destroy(struct closer *closer);
