/* The most recent segments of a recording, in memory. */
#pragma once

#include "base/buffer.h"
#include "base/parse.h"

/* It never changes once it is closed, so another thread can write it out. */
struct kept_segment {
	struct buffer bytes;
	uint64_t start_time, samples;
	unsigned holders;
};

struct kept_segments {
	struct kept_segment **items; /* oldest first */
	size_t count, capacity;
};

/* Zeroed but for the first two. */
struct segment_ring {
	uint64_t span_ns; /* that it must cover; or UINT64_MAX */
	uint64_t most_bytes;
	struct kept_segments segments; /* the last is open */
	uint64_t bytes, samples;
	bool fell_short; /* of the span, for lack of room */
};

/* Closes the last segment, and opens one at `time`. */
void segment_ring_open(struct segment_ring *ring, uint64_t time);

/* Adds chunks to the open segment, and drops the oldest segments that are not needed at `time`. */
void segment_ring_append(struct segment_ring *ring, const struct buffer *chunks, uint64_t samples,
			 uint64_t time);

/* Holds all the segments. Nothing more may be appended to the last of them. */
struct kept_segments segment_ring_hold(const struct segment_ring *ring);

/* From any thread. Also frees a ring's own. */
void kept_segments_release(struct kept_segments *segments);
