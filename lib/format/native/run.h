/* The sections that describe the run as a whole. A malformed one fails its cursor. */
#pragma once

#include "base/limits.h"
#include "chunk.h"

/* The events of the run that is being read. */
struct stored_events {
	size_t count;
	struct event events[LIMIT_EVENTS];
	uint32_t indexes[LIMIT_EVENTS]; /* in the recording */
	uint64_t samples_written[LIMIT_EVENTS], samples_read[LIMIT_EVENTS];
};

/* The run, its events and its core types. */
void data_put_description(struct buffer *out, const struct recording *recording);
void data_put_totals(struct buffer *out, const struct recording *recording,
		     const uint64_t *samples_written);
void data_put_warnings(struct buffer *out, const struct warnings *warnings, size_t first);

void data_get_run(struct cursor *in, struct recording *recording, struct run *run);
void data_get_events(struct cursor *in, struct recording *recording, struct stored_events *stored);
void data_get_core_types(struct cursor *in, struct recording *recording);
void data_get_totals(struct cursor *in, struct run *run, struct stored_events *stored);

/* `count` is how many the run has had so far. */
void data_get_warnings(struct cursor *in, struct recording *recording, size_t *count);
