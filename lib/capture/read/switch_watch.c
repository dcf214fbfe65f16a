#include "switch_watch.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "base/file.h"
#include "lib/capture/ring/cpu_context.h"

#define PAGES 2
/* PERF_RECORD_MISC_SWITCH_OUT, which the headers of kernels before 4.3 lack. */
#define SWITCHED_OUT (1U << 13)

/* The ring holds nothing else. */
struct switch_record {
	struct perf_event_header header;
	uint64_t time;
};

struct switch_watch switch_watch_open(const struct kernel *kernel, uint32_t tid)
{
	struct perf_event_attr attr = attr_for_dummy(kernel, &(struct sampling_options){0});

	attr.sample_type = PERF_SAMPLE_TIME;
	attr.disabled = 0;
	if (!attr_add_switches(&attr))
		return (struct switch_watch){0};

	/* The mapping keeps the event alive. The kernel writes round and round a read-only one. */
	AUTO_CLOSE int fd = MAX(kernel_open(kernel, &attr, (pid_t)tid, NO_CPU, -1), -1);
	void *pages = mmap(NULL, PAGES * page_size(), PROT_READ, MAP_SHARED, fd, 0);

	return (struct switch_watch){pages == MAP_FAILED ? NULL : pages, clock_ns(CLOCK_MONOTONIC)};
}

/* The low word, which is all that a 32-bit reader can load at once. */
static uint32_t read_head(const struct switch_watch *watch)
{
	atomic_thread_fence(memory_order_acquire);

	uint32_t head = (uint32_t) * (const volatile __u64 *)&watch->header->data_head;

	atomic_thread_fence(memory_order_acquire);
	return head;
}

/* A place that was never written has the time 0. */
static struct switch_record record_before(const struct switch_watch *watch, uint32_t head,
					  unsigned back)
{
	const struct switch_record *records =
		(const void *)((const uint8_t *)watch->header + page_size());

	return records[(head / sizeof(*records) - back) % (page_size() / sizeof(*records))];
}

bool switch_watch_find_absence(const struct switch_watch *watch, uint64_t time,
			       struct absence *absence)
{
	if (!watch->header || time <= watch->opened_time)
		return false;

	uint32_t head = read_head(watch);
	struct switch_record last = record_before(watch, head, 1);

	*absence = (struct absence){last.time, head};
	return last.header.size == sizeof(last) && (last.header.misc & SWITCHED_OUT) &&
	       last.time >= time && record_before(watch, head, 2).time <= time;
}

bool switch_watch_is_still_absent(const struct switch_watch *watch, const struct absence *absence)
{
	return read_head(watch) == absence->head;
}

void switch_watch_close(const struct switch_watch *watch)
{
	if (watch->header)
		munmap((void *)watch->header, PAGES * page_size());
}
