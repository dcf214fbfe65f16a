/* The reader's side of a perf_event ring. */
#pragma once

#include "events/perf_open.h"

struct ring {
	struct perf_event_mmap_page *header;
	const uint8_t *data;
	size_t size; /* a power of two */
};

struct ring_reader {
	/* Gets one whole record, header included, until it returns. */
	struct error *(*take)(void *context, const uint8_t *bytes, size_t size);
	void *context;
};

/* Where the next record will be. */
uint32_t ring_position(const struct ring *ring);

/*
 * Reads from `*position` on beside whoever drains the ring, and takes nothing out. A record that is
 * held for long can be overwritten meanwhile. Those that are far behind are passed over.
 */
void ring_peek(const struct ring *ring, uint32_t *position, const struct ring_reader *reader);

/* Reads what the ring holds now, and gives each record's room back as soon as it is read. */
struct error *ring_drain(const struct ring *ring, const struct ring_reader *reader);
