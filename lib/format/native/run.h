/* The sections that describe the run and its segments. A malformed one fails its cursor. */
#pragma once

#include "base/limits.h"
#include "chunk.h"

/* What every chunk says of the segment that it is in. */
struct segment_label {
	uint64_t number; /* from 0, through all of a run's files */
	/* In its head alone. */
	uint64_t run_id;
	uint64_t start_time; /* on the samples' clock; 0 for the run's own start */
};

/* The events of the run that is being read. */
struct stored_events {
	size_t count;
	uint32_t indexes[LIMIT_EVENTS]; /* in the recording */
	uint64_t samples_read[LIMIT_EVENTS];
};

void data_put_label(struct buffer *out, const struct segment_label *label);

/* The run, its events and its CPUs. */
void data_put_description(struct buffer *out, const struct recording *recording);

void data_put_warnings(struct buffer *out, const struct warnings *warnings, size_t first);

struct segment_label data_get_label(struct cursor *in);
void data_get_run(struct cursor *in, struct recording *recording, struct run *run);
void data_get_events(struct cursor *in, struct recording *recording, struct stored_events *stored);
void data_get_cpus(struct cursor *in, bool is_tagged, struct recording *recording, struct run *run);

/* Those that would make the recording hold more than `most` are passed over. */
void data_get_warnings(struct cursor *in, bool are_prose, struct recording *recording, size_t most);
