/* Reads the counters, adds them up, and scales what shared a counter. */
#include "base/clock.h"
#include "base/text.h"
#include "lib/capture/private.h"

/* The times of a task's CPUs are not read at one moment, so they differ a little. */
#define FULL_SHARE 0.995
#define LEAST_UNSEEN_NS (100 * NS_PER_MS)

/* What one descriptor counted in one thread, or in all that inherited it. */
struct piece {
	uint32_t row; /* the CPU or thread by which counts are split, or 0 */
	uint32_t tid;
	const struct counter *counter;
	struct readout reading;
	double scale;
};

struct pieces {
	struct piece *items;
	size_t count, capacity;
};

const char *count_status_name(enum count_status status)
{
	static const char *const names[] = {"ok", "scaled", "not-counted", "not-supported",
					    "not-permitted"};

	return names[status];
}

static struct readout subtract(struct readout a, struct readout b)
{
	a.value -= MIN(a.value, b.value);
	a.enabled_ns -= MIN(a.enabled_ns, b.enabled_ns);
	a.running_ns -= MIN(a.running_ns, b.running_ns);
	return a;
}

static struct error *read_pieces(struct capture *capture, bool since_last, struct pieces *pieces)
{
	array_for_each(counter, &capture->counters) {
		struct readout reading;

		if (counter->selector == TRACKER)
			continue;
		TRY(kernel_read(counter->fd, &reading));
		array_push(pieces, (struct piece){.tid = counter->tid,
						  .counter = counter,
						  .reading = subtract(reading, counter->last)});
		if (since_last)
			counter->last = reading;
	}
	return NULL;
}

/* Takes what exited threads counted out of the first thread's pieces. */
static struct error *split_off_threads(struct capture *capture, struct pieces *pieces,
				       struct map *names)
{
	const struct thread_readings *readings;

	TRY(thread_counts_read(capture->thread_counts, &readings, names));
	array_for_each(report, readings) {
		if (report->counter >= pieces->count)
			continue;

		struct piece *whole = &pieces->items[report->counter];

		whole->reading = subtract(whole->reading, report->reading);
		array_push(pieces, (struct piece){.tid = report->tid,
						  .counter = whole->counter,
						  .reading = report->reading});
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
static void scale_task(const struct selector *selector, struct piece *pieces, size_t count)
{
	uint64_t enabled = 0, running = 0;

	for (size_t i = 0; i < count; i++) {
		enabled = MAX(enabled, pieces[i].reading.enabled_ns);
		running += pieces[i].reading.running_ns;
	}

	/* Time on a core without the event cannot be told from time without a counter. */
	bool can_tell = !selector->misses_core_type || !pieces->tid;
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

static void scale_pieces(const struct capture *capture, struct pieces *pieces)
{
	array_sort(pieces, compare_pieces);
	for (size_t first = 0, end; first < pieces->count; first = end) {
		struct piece *piece = &pieces->items[first];

		for (end = first + 1; piece->tid && end < pieces->count; end++)
			if (compare_pieces(piece, &pieces->items[end]))
				break;
		scale_task(&capture->selectors.items[piece->counter->selector], piece, end - first);
	}
}

static void warn_of_sharing(struct capture *capture)
{
	WARN(capture->warnings, counters_shared, FIGURE(sampling, capture->sampling != NULL));
}

struct error *capture_read_totals(struct capture *capture, struct event_totals *totals)
{
	AUTO_ARRAY struct pieces pieces = {0};

	TRY(read_pieces(capture, false, &pieces));
	scale_pieces(capture, &pieces);
	for (size_t i = 0; i < capture->selectors.count; i++)
		totals[i] = (struct event_totals){.throttles = totals[i].throttles};
	array_for_each(piece, &pieces) {
		struct event_totals *total = &totals[piece->counter->selector];

		total->count += piece->reading.value;
		total->enabled_ns += piece->reading.enabled_ns;
		total->running_ns += piece->reading.running_ns;
		total->lost += piece->reading.lost;
	}
	for (size_t i = 0; i < capture->selectors.count; i++)
		if (capture->supervision.phase >= PHASE_ENDING &&
		    (double)totals[i].running_ns < FULL_SHARE * (double)totals[i].enabled_ns)
			warn_of_sharing(capture);
	return NULL;
}

/* Adds up the pieces, or those of one PMU. */
static void fill_row(struct count *row, const struct piece *pieces, size_t count,
		     const struct pmu *pmu)
{
	for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
		uint64_t value = piece->reading.value;

		if (pmu && piece->counter->encoding->pmu != pmu)
			continue;
		row->value += piece->scale > 1 ? (uint64_t)((double)value * piece->scale) : value;
		row->enabled_ns += piece->reading.enabled_ns;
		row->running_ns += piece->reading.running_ns;
	}
	if (row->status != COUNT_OK || row->running_ns == row->enabled_ns)
		return;
	row->status = row->running_ns ? COUNT_SCALED : COUNT_NOT_COUNTED;
	if (!row->running_ns)
		row->reason = "it never got a counter; measure fewer events, or for longer";
}

static void add_row(struct capture *capture, struct counts *counts, struct count row)
{
	if (row.status == COUNT_SCALED || (row.status == COUNT_NOT_COUNTED && row.enabled_ns))
		warn_of_sharing(capture);
	row.mean = (double)row.value;
	row.runs = count_has_value(&row);
	array_push(&counts->rows, row);
}

static struct count blank_row(struct counts *counts, const struct selector *selector,
			      struct count row)
{
	row.name = string_pool_add(&counts->strings, selector->name);
	row.canonical = string_pool_add(&counts->strings, selector->canonical);
	row.scope = selector_scope(selector);
	row.narrowed = selector->narrowed;
	if (selector->misses_core_type)
		row.pmu = string_pool_add(&counts->strings, selector->encodings[0].pmu->name);
	row.counts_ns = selector_is_clock(selector);
	row.status = selector->status;
	if (row.status != COUNT_OK) {
		row.reason = string_pool_add(&counts->strings, selector->reason);
	} else if (!selector_encoding(selector, row.cpu)) {
		row.status = COUNT_NOT_SUPPORTED;
		row.reason = "this CPU does not have the event";
	} else if (!counts->duration_ns) {
		row.status = COUNT_NOT_COUNTED;
		row.reason = "the events were not enabled; check -D and --control";
	}
	return row;
}

static void add_event_rows(struct capture *capture, struct counts *counts,
			   const struct selector *selector, struct count blank,
			   const struct piece *pieces, size_t count)
{
	struct count row = blank;

	fill_row(&row, pieces, count, NULL);
	add_row(capture, counts, row);
	if (selector->encoding_count < 2 || counts->split == SPLIT_BY_CPU ||
	    selector->status != COUNT_OK)
		return;
	for (size_t i = 0; i < selector->encoding_count; i++) {
		const struct pmu *pmu = selector->encodings[i].pmu;

		row = blank;
		row.core_type = string_pool_add(&counts->strings, pmu->name);
		fill_row(&row, pieces, count, pmu);
		add_row(capture, counts, row);
	}
}

/* Adds every event's row for one CPU or thread, and returns the first piece of the next. */
static size_t add_rows(struct capture *capture, struct counts *counts, const struct pieces *pieces,
		       size_t at, const struct map *names)
{
	const struct piece *first = &pieces->items[at];
	struct count place = {.cpu = counts->split == SPLIT_BY_CPU ? first->row : NO_CPU};

	if (counts->split == SPLIT_BY_THREAD) {
		place.tid = first->tid;
		place.comm = string_pool_add(
			&counts->strings, capture->thread_counts ? map_get_pointer(names, place.tid)
								 : first->counter->comm);
	}
	for (uint32_t i = 0; i < capture->selectors.count; i++) {
		const struct selector *selector = &capture->selectors.items[i];
		size_t start = at;

		while (at < pieces->count && pieces->items[at].row == first->row &&
		       pieces->items[at].counter->selector == i)
			at++;
		add_event_rows(capture, counts, selector, blank_row(counts, selector, place),
			       &pieces->items[start], at - start);
	}
	return at;
}

/* For the pieces of a whole run. */
static void check_coverage(struct capture *capture, const struct pieces *pieces)
{
	struct capture_outcome outcome = capture_outcome(capture);
	uint64_t used = outcome.user_ns + outcome.system_ns, seen = 0;

	if (!outcome.cpu_time_is_comparable || target_is_attached(&capture->options->target))
		return;
	array_for_each(piece, pieces)
		if (piece->counter->selector == pieces->items->counter->selector)
			seen += piece->reading.enabled_ns;
	if (used > 4 * seen + LEAST_UNSEEN_NS)
		WARN(capture->warnings, counts_end_at_exec, FIGURE(seen, seen), FIGURE(used, used));
}

struct error *capture_read_counts(struct capture *capture, struct counts *counts)
{
	AUTO_ARRAY struct pieces pieces = {0};
	struct map names = {0};

	counts->rows.count = 0;
	counts->split = capture->options->split;
	counts->duration_ns = capture_outcome(capture).duration_ns - capture->duration_read_ns;
	capture->duration_read_ns += counts->duration_ns;
	TRY(read_pieces(capture, true, &pieces));
	if (capture->thread_counts)
		TRY(split_off_threads(capture, &pieces, &names));
	scale_pieces(capture, &pieces);
	if (counts->duration_ns == capture->duration_read_ns)
		check_coverage(capture, &pieces);
	array_for_each(piece, &pieces)
		if (counts->split != SPLIT_NONE)
			piece->row =
				counts->split == SPLIT_BY_CPU ? piece->counter->cpu : piece->tid;
	array_sort(&pieces, compare_pieces);
	for (size_t at = 0; at < pieces.count;)
		at = add_rows(capture, counts, &pieces, at, &names);
	map_free(&names, NULL);
	return NULL;
}

void counts_free(struct counts *counts)
{
	array_free(&counts->rows);
	string_pool_free(&counts->strings);
}
