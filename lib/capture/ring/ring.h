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

/* Reads what the ring holds now, and gives each record's room back as soon as it is read. */
struct error *ring_drain(const struct ring *ring, const struct ring_reader *reader);
