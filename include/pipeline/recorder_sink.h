/* The far end of a live recording: a file, a ring of segments, a screen. */
#pragma once

#include "object/store.h"

struct sink_progress {
	uint64_t samples, bytes; /* that are safely kept */
	size_t memory; /* that the user asked it to hold, and that the recorder need not make up for
			*/
	bool is_full;  /* it passes over what comes now */
};

/*
 * Every call gets `stream.context`. They come one at a time, though not all from one thread, and
 * only during one may the sink use the recording and the store. An error ends the recording.
 * `time` is how far the stream has come, on the samples' clock.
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

	/* The functions of stripped code may come as late as the last flush before forget or
	 * finish. */
	bool takes_late_names;

	/* Asked after each sample and task event, and several times a second. */
	bool (*wants_flush)(void *context, uint64_t time);

	/* All that has come is named, and the totals are current. Comes every 0.4 s, or sooner. */
	struct error *(*flush)(void *context, uint64_t time);

	/* Straight after a flush: all ids, strings and modules that the sink knows become void. */
	struct error *(*forget)(void *context, uint64_t time);

	/* Straight after a flush, once all from before recorder_save() has come. May be NULL. */
	struct error *(*save)(void *context, uint64_t time);

	/* Last, in place of a flush. */
	struct error *(*finish)(void *context, uint64_t time);

	struct sink_progress (*progress)(void *context);
};
