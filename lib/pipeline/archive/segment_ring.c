#include "segment_ring.h"

#include <string.h>

static void release(struct kept_segment *segment)
{
	if (__atomic_sub_fetch(&segment->holders, 1, __ATOMIC_ACQ_REL))
		return;
	buffer_free(&segment->bytes);
	free(segment);
}

void segment_ring_open(struct segment_ring *ring, uint64_t time)
{
	struct kept_segment *segment = NEW(struct kept_segment);

	*segment = (struct kept_segment){.start_time = time, .holders = 1};
	array_push(&ring->segments, segment);
}

static void drop_oldest(struct segment_ring *ring)
{
	struct kept_segments *segments = &ring->segments;

	ring->bytes -= segments->items[0]->bytes.size;
	ring->samples -= segments->items[0]->samples;
	release(segments->items[0]);
	memmove((void *)segments->items, (const void *)(segments->items + 1),
		--segments->count * sizeof(*segments->items));
}

/* Doubling would hold up to twice of what the user asked for. */
static void put_tightly(struct buffer *buffer, const struct buffer *more)
{
	buffer->capacity = buffer->size + more->size;
	buffer->bytes = must_reallocarray(buffer->bytes, buffer->capacity, 1);
	memcpy(buffer->bytes + buffer->size, more->bytes, more->size);
	buffer->size += more->size;
}

void segment_ring_append(struct segment_ring *ring, const struct buffer *chunks, uint64_t samples,
			 uint64_t time)
{
	struct kept_segment *open = *array_last(&ring->segments);

	put_tightly(&open->bytes, chunks);
	open->samples += samples;
	ring->bytes += chunks->size;
	ring->samples += samples;
	while (ring->segments.count > 1 &&
	       time - ring->segments.items[1]->start_time >= ring->span_ns)
		drop_oldest(ring);
	/* One that is too large alone stays until there is another to show. */
	while (ring->bytes > ring->most_bytes && ring->segments.count > 1 &&
	       (ring->samples > ring->segments.items[0]->samples || ring->segments.count > 2)) {
		drop_oldest(ring);
		ring->fell_short = ring->span_ns != UINT64_MAX;
	}
}

struct kept_segments segment_ring_hold(const struct segment_ring *ring)
{
	struct kept_segments held = {0};

	array_for_each(segment, &ring->segments) {
		__atomic_add_fetch(&(*segment)->holders, 1, __ATOMIC_RELAXED);
		array_push(&held, *segment);
	}
	return held;
}

void kept_segments_release(struct kept_segments *segments)
{
	array_for_each(segment, segments)
		release(*segment);
	array_free(segments);
}
