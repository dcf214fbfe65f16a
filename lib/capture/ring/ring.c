#include "ring.h"

#include <stdatomic.h>
#include <string.h>

static void copy_out(const struct ring *ring, size_t offset, void *copy, size_t size)
{
	size_t before_end = MIN(ring->size - offset, size);

	memcpy(mempcpy(copy, ring->data + offset, before_end), ring->data, size - before_end);
}

static struct error *take_record(const struct ring *ring, size_t offset, size_t size,
				 const struct ring_reader *reader)
{
	if (size <= ring->size - offset)
		return reader->take(reader->context, ring->data + offset, size);

	AUTO_FREE uint8_t *joined = must_malloc(size);

	copy_out(ring, offset, joined, size);
	return reader->take(reader->context, joined, size);
}

struct error *ring_drain(const struct ring *ring, const struct ring_reader *reader)
{
	volatile struct perf_event_mmap_page *shared = ring->header;
	uint64_t tail = shared->data_tail;
	/*
	 * Only the low word counts. A 32-bit kernel's head wraps there, and a 32-bit reader cannot
	 * load both words at once.
	 */
	uint32_t left = (uint32_t)(shared->data_head - tail);

	atomic_thread_fence(memory_order_acquire);
	while (left) {
		size_t offset = (size_t)(tail & (ring->size - 1));
		struct perf_event_header header;

		/*
		 * A stack copy ends at the top of user space, at any byte. After such a record none
		 * is aligned, and even a header can wrap.
		 */
		copy_out(ring, offset, &header, sizeof(header));
		if (header.size < sizeof(header) || header.size > left || left > ring->size)
			return error_new("the kernel's ring holds a malformed record of %u bytes",
					 header.size);

		struct error *error = take_record(ring, offset, header.size, reader);

		tail += header.size;
		left -= header.size;
		atomic_thread_fence(memory_order_release);
		shared->data_tail = tail;
		TRY(error);
	}
	return NULL;
}

uint32_t ring_position(const struct ring *ring)
{
	volatile struct perf_event_mmap_page *shared = ring->header;
	uint32_t head = (uint32_t)shared->data_head;

	atomic_thread_fence(memory_order_acquire);
	return head;
}

void ring_peek(const struct ring *ring, uint32_t *position, const struct ring_reader *reader)
{
	uint32_t end = ring_position(ring), next = *position;

	*position = end;
	while (next != end && ring_position(ring) - next <= ring->size / 2) {
		size_t offset = next & (ring->size - 1);
		struct perf_event_header header;

		copy_out(ring, offset, &header, sizeof(header));
		if (header.size < sizeof(header) || header.size > end - next)
			return;
		error_free(take_record(ring, offset, header.size, reader));
		next += header.size;
	}
}
