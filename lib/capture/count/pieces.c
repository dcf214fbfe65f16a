#include "pieces.h"

/* The times of a task's CPUs are not read at one moment, so they differ a little. */
#define FULL_SHARE 0.995

static struct readout subtract(struct readout a, struct readout b)
{
	a.value -= MIN(a.value, b.value);
	a.enabled_ns -= MIN(a.enabled_ns, b.enabled_ns);
	a.running_ns -= MIN(a.running_ns, b.running_ns);
	return a;
}

/* A stopwatch comes before the other counters of its task and CPU. */
static struct error *read_counters(struct capture *capture, bool since_last, struct pieces *pieces)
{
	struct piece stopwatch = {0};

	array_for_each(counter, &capture->counters) {
		struct readout reading = counter->final;

		if (counter->selector == TRACKER)
			continue;
		if (counter->fd >= 0)
			TRY(kernel_read(counter->fd, &reading));
		/* A CPU that has been offline all along gets no row. */
		if (counter->cpu != NO_CPU && !reading.running_ns &&
		    !id_list_has(&capture->target.online, counter->cpu))
			continue;

		struct piece piece = {.tid = counter->tid,
				      .counter = counter,
				      .reading = subtract(reading, counter->last)};

		if (since_last)
			counter->last = reading;
		if (counter->selector == STOPWATCH) {
			stopwatch = piece;
			continue;
		}
		piece.is_timed = piece.tid && stopwatch.counter && stopwatch.tid == piece.tid &&
				 stopwatch.counter->cpu == counter->cpu &&
				 capture->selectors.items[counter->selector].misses_core_type;
		if (piece.is_timed)
			piece.reading.enabled_ns = stopwatch.reading.running_ns;
		array_push(pieces, piece);
	}
	return NULL;
}

static int compare_pieces(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return COMPARE(a->row, b->row) ?: COMPARE(a->counter->selector, b->counter->selector)
				       ?: COMPARE(a->tid, b->tid);
}

/*
 * A task's event on one CPU counts as enabled while the task runs on any. So the pieces of one
 * task are scaled alike, by its enabled time over the sum of their running times.
 */
static void scale_task(const struct capture *capture, struct piece *pieces, size_t count)
{
	const struct selector *selector = &capture->selectors.items[pieces->counter->selector];
	uint64_t enabled = 0, running = 0;

	for (size_t i = 0; i < count; i++) {
		enabled = pieces[i].is_timed ? enabled + pieces[i].reading.enabled_ns
					     : MAX(enabled, pieces[i].reading.enabled_ns);
		running += pieces[i].reading.running_ns;
	}

	/* Else time on another kind of core looks like time without a counter. */
	bool can_tell = pieces->is_timed || !selector->misses_core_type || !pieces->tid ||
			capture->pmus.core_count < 2;
	bool is_shared = selector_is_hardware(selector) && can_tell &&
			 (double)running < FULL_SHARE * (double)enabled;
	double scale = is_shared && running ? (double)enabled / (double)running : 1;

	for (size_t i = 0; i < count; i++) {
		struct readout *reading = &pieces[i].reading;

		pieces[i].scale = scale;
		if (is_shared && !running)
			reading->enabled_ns = enabled / count;
		else if (count > 1 && is_shared)
			reading->enabled_ns = (uint64_t)((double)reading->running_ns * scale);
		else if (!is_shared)
			reading->enabled_ns = reading->running_ns;
	}
}

void pieces_sort(struct pieces *pieces)
{
	array_sort(pieces, compare_pieces);
}

struct error *pieces_read(struct capture *capture, bool since_last, struct pieces *pieces)
{
	TRY(read_counters(capture, since_last, pieces));
	pieces_sort(pieces);
	for (size_t first = 0, end; first < pieces->count; first = end) {
		struct piece *piece = &pieces->items[first];

		for (end = first + 1; piece->tid && end < pieces->count; end++)
			if (compare_pieces(piece, &pieces->items[end]))
				break;
		scale_task(capture, piece, end - first);
	}
	return NULL;
}

void pieces_warn_of_sharing(struct capture *capture, const struct selector *selector)
{
	/* That has been said, and is the likelier cause. */
	if (selector->misses_core_type && capture->pmus.core_count < 2 &&
	    !capture->target.whole_cpus)
		return;
	if (selector->is_for_metrics)
		WARN(capture->warnings, metric_events_shared,
		     FIGURE(sampling, capture->sampling != NULL));
	else
		WARN(capture->warnings, counters_shared,
		     FIGURE(sampling, capture->sampling != NULL));
}

struct error *capture_read_totals(struct capture *capture, struct event_totals *totals)
{
	AUTO_ARRAY struct pieces pieces = {0};

	TRY(pieces_read(capture, false, &pieces));
	for (size_t i = 0; i < capture->selectors.count; i++)
		totals[i] = (struct event_totals){.throttles = totals[i].throttles};
	array_for_each(piece, &pieces) {
		struct event_totals *total = &totals[piece->counter->selector];

		total->count += piece->reading.value;
		total->enabled_ns += piece->reading.enabled_ns;
		total->running_ns += piece->reading.running_ns;
		total->lost += piece->reading.lost;
		total->lost_in_kernel = capture->a_ring_was_full ? 0 : total->lost;
	}
	for (size_t i = 0; i < capture->selectors.count; i++)
		if (capture->supervision.phase >= PHASE_ENDING &&
		    (double)totals[i].running_ns < FULL_SHARE * (double)totals[i].enabled_ns)
			pieces_warn_of_sharing(capture, &capture->selectors.items[i]);
	return NULL;
}
