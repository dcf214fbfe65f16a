/* The far end of a live recording: a file, a ring of segments, a screen. */
#pragma once

#include "object/store.h"

struct sink_progress {
	uint64_t samples, bytes; /* that are safely kept */
	bool is_full;		 /* it passes over what comes now */
};

/*
 * Every call gets `stream.context`. They come one at a time, though not all from one thread, and
 * only during one may the sink use the recording and the store. An error ends the recording.
 */
struct recorder_sink {
	struct sample_sink stream;

	/* First. The recording has its run and events. Both last until the recorder is destroyed.
	 */
	struct error *(*open)(void *context, struct recording *recording,
			      struct object_store *store);

	/* The workload has started. */
	struct error *(*start)(void *context);

	/* A location has got a function. */
	void (*named)(void *context, uint32_t location);

	/* Asked after each sample and task event, and several times a second. */
	bool (*wants_flush)(void *context);

	/* All that has come is named, and the totals are current. Comes every 0.4 s, or sooner. */
	struct error *(*flush)(void *context);

	/* Straight after a flush: all ids, strings and modules that the sink knows become void. */
	struct error *(*forget)(void *context);

	/* Last, in place of a flush. */
	struct error *(*finish)(void *context);

	struct sink_progress (*progress)(void *context);
};
