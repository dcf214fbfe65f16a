/*
 * When a thread exits, the kernel adds its count to the event that it inherited from, and reports
 * it there. It does so from whichever CPU the thread was on, and only one event's reports are
 * sure not to overlap, so each event has a ring of its own.
 */
#include "base/cursor.h"
#include "lib/capture/private.h"
#include "lib/capture/target/task_log.h"

#define RING_SIZE (32U << 10)

struct thread_counts {
	struct cpu_contexts contexts; /* one for each counter */
	struct task_log *log;
	struct thread_readings readings;
	uint32_t draining;
	bool has_gaps;
	struct warnings *warnings;
};

struct error *thread_counts_create(struct capture *capture)
{
	struct thread_counts *counts = capture->thread_counts = NEW(struct thread_counts);
	const struct kernel *kernel = &capture->kernel;

	counts->warnings = capture->warnings;
	array_for_each(counter, &capture->counters) {
		struct cpu_context *context = NULL;

		/*
		 * An event that is not inherited also keeps the kernel from swapping the events
		 * of the first thread for a child's.
		 */
		TRY(cpu_context_create(kernel, attr_for_dummy(kernel, NULL), capture->workload.pid,
				       counter->cpu, MAX(RING_SIZE, page_size()), &context));
		array_push(&counts->contexts, context);
		TRY(cpu_context_join(context, counter->fd));
		counter->context = context;
	}
	TRY(task_log_create(kernel, &capture->target.online, &counts->log));
	return task_log_follow(counts->log, (uint32_t)capture->workload.pid);
}

static struct error *take_report(void *context, const uint8_t *bytes, size_t size)
{
	struct thread_counts *counts = context;
	struct cursor cursor = cursor_over(bytes, size, HOST_IS_BIG_ENDIAN);
	struct thread_reading report = {.counter = counts->draining};
	uint32_t type = cursor_u32(&cursor);

	cursor_take(&cursor, 8); /* the rest of the header, and the pid */
	report.tid = cursor_u32(&cursor);
	report.reading.value = cursor_u64(&cursor);
	report.reading.enabled_ns = cursor_u64(&cursor);
	report.reading.running_ns = cursor_u64(&cursor);
	counts->has_gaps |= type == PERF_RECORD_LOST;
	if (type == PERF_RECORD_READ && !cursor.failed)
		array_push(&counts->readings, report);
	return NULL;
}

struct error *thread_counts_update(struct thread_counts *counts)
{
	for (counts->draining = 0; counts->draining < counts->contexts.count; counts->draining++)
		TRY(ring_drain(&counts->contexts.items[counts->draining]->ring,
			       &(struct ring_reader){take_report, counts}));
	return task_log_update(counts->log);
}

static void warn_of_silent_threads(const struct thread_counts *counts, const struct map *names)
{
	struct map reported = {0};

	array_for_each(report, &counts->readings)
		map_set(&reported, report->tid, 1);
	/* The first thread has a name, and never reports. */
	if (names->count > reported.count + 1 || counts->has_gaps)
		WARN(counts->warnings, threads_not_split, FIGURE(gaps, counts->has_gaps),
		     FIGURE(reported, reported.count));
	map_free(&reported, NULL);
}

struct error *thread_counts_read(struct thread_counts *counts,
				 const struct thread_readings **readings, struct map *names)
{
	TRY(thread_counts_update(counts));
	task_log_names(counts->log, names);
	warn_of_silent_threads(counts, names);
	*readings = &counts->readings;
	return NULL;
}

void thread_counts_destroy(struct thread_counts *counts)
{
	if (counts->log)
		task_log_destroy(counts->log);
	cpu_contexts_release(&counts->contexts);
	array_free(&counts->readings);
	free(counts);
}
