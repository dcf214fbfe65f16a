/* Feeds a live run's records through the stages to a sink, and names what they touch. */
#pragma once

#include "budget.h"
#include "pipeline/recorder_sink.h"
#include "stages.h"

struct feed_options {
	uint64_t clock_offset; /* these two as in struct live_host_options */
	bool native_only;
	bool reads_arguments;
	struct recorder_sink sink;
	struct budget *budget;
	struct live_reads *reads; /* or NULL */
};

struct feed;

/* The recording has its one run and its events. */
struct feed *feed_create(struct recording *recording, struct object_store *store,
			 const struct feed_options *options);

/* Where the records go. */
struct stages *feed_stages(struct feed *feed);

/* Gives the run its start, on the samples' clock, unless it has one or `time` is 0. */
void feed_set_start(struct feed *feed, uint64_t time);

/* Gives the run its duration, as it was at `time` on the monotonic clock. */
void feed_set_duration(struct feed *feed, uint64_t duration_ns, uint64_t time, bool is_growing);

/*
 * Flushes the sink if that is due, or if it is to save. Call it several times a second, with the
 * moment on the monotonic clock up to which records have been passed on.
 */
struct error *feed_tick(struct feed *feed, uint64_t now, bool saves);

struct error *feed_finish(struct feed *feed);

void feed_destroy(struct feed *feed);
