/*
 * Drives a capture's records through the pipeline into a sink. One thread drains the
 * rings and another unwinds and writes, so the caller's stays free to supervise the target:
 *
 *	create, (capture_start), start, poll until the capture has ended, finish, destroy
 */
#pragma once

#include "capture/capture.h"
#include "pipeline/recorder_sink.h"

struct recorder_options {
	const struct sampling_options *sampling;
	uint32_t max_stack;
	bool native_only;     /* no interpreter's frames are read */
	bool is_in_parts;     /* the totals are read often, so that each part has its own */
	bool reads_arguments; /* only if the target is a started command */
};

struct recorder_progress {
	uint64_t samples, lost, bytes, duration_ns;
	bool is_full;
	const char *uncounted; /* at the end: an event that was never on a counter, or NULL */
};

struct recorder;

/* `warnings` is the capture's list: the recording keeps those, and at the end adds its own. */
struct error *recorder_create(struct capture *capture, struct recorder_sink sink,
			      const struct recorder_options *options, struct warnings *warnings,
			      struct recorder **recorder);

struct error *recorder_start(struct recorder *recorder);

/* Call it several times a second. After an error, all that is left to do is to destroy. */
struct error *recorder_poll(struct recorder *recorder, struct recorder_progress *progress);

/* Has the sink's `save` called soon. Requests that come before that are served together. */
struct error *recorder_save(struct recorder *recorder);

struct error *recorder_finish(struct recorder *recorder, struct recorder_progress *progress);

/* Before the capture and the sink. */
void recorder_destroy(struct recorder *recorder);
DEFINE_AUTO(recorder)
