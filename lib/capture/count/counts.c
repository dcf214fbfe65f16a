/* Adds the counters up to the rows of `stat`. */
#include <unistd.h>

#include "pieces.h"

#define LEAST_UNSEEN_NS (100 * NS_PER_MS)

const char *count_status_name(enum count_status status)
{
	static const char *const names[] = {"ok", "scaled", "not-counted", "not-supported",
					    "not-permitted"};

	return names[status];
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
		row->reason =
			row->pmu && !pieces->is_timed
				? "nothing ran on a CPU that had a counter for it"
				: "it never got a counter; measure fewer events, or for longer";
}

static void add_row(struct capture *capture, struct counts *counts, const struct selector *selector,
		    struct count row)
{
	if (row.status == COUNT_SCALED || (row.status == COUNT_NOT_COUNTED && row.enabled_ns))
		pieces_warn_of_sharing(capture, selector);
	row.mean = (double)row.value * (selector->unit ? selector->scale : 1);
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
	row.group = (uint32_t)selector->group;
	if (selector->misses_core_type)
		row.pmu = string_pool_add(&counts->strings, selector->encodings[0].pmu->name);
	row.counts_ns = selector_is_clock(selector);
	row.unit = string_pool_add(&counts->strings, selector->unit);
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
	add_row(capture, counts, selector, row);
	if (selector->encoding_count < 2 || counts->split == SPLIT_BY_CPU ||
	    selector->status != COUNT_OK || !selector_is_on_core(selector))
		return;
	for (size_t i = 0; i < selector->encoding_count; i++) {
		const struct pmu *pmu = selector->encodings[i].pmu;

		row = blank;
		row.core_type = string_pool_add(&counts->strings, pmu->name);
		fill_row(&row, pieces, count, pmu);
		add_row(capture, counts, selector, row);
	}
}

/* Adds every event's row for one CPU or thread, and returns the first piece of the next. */
static size_t add_rows(struct capture *capture, struct counts *counts, const struct pieces *pieces,
		       size_t at)
{
	const struct piece *first = &pieces->items[at];
	struct count place = {.cpu = counts->split == SPLIT_BY_CPU ? first->row : NO_CPU};

	if (counts->split == SPLIT_BY_THREAD) {
		place.tid = first->tid;
		place.comm = string_pool_add(&counts->strings, first->counter->comm);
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
	/* Only an exec hides user code. */
	if (used > 4 * seen + LEAST_UNSEEN_NS)
		WARN(capture->warnings, counts_end_early, FIGURE(seen, seen), FIGURE(used, used),
		     FIGURE(at_exec, outcome.user_ns > seen + LEAST_UNSEEN_NS / 2),
		     FIGURE(is_root, !geteuid()));
}

static void describe_cores(struct pmus *pmus, struct counts *counts)
{
	AUTO_ARRAY struct pmu_list cores = {0};

	counts->cores.count = 0;
	pmus_cores(pmus, &cores);
	array_for_each(pmu, &cores) {
		struct counted_core core = {*pmu ? string_pool_add(&counts->strings, (*pmu)->name)
						 : NULL,
					    {pmus_table(pmus, *pmu), pmus_slots(pmus, *pmu)}};

		if (core.pmu || core.kind.table)
			array_push(&counts->cores, core);
	}
}

struct error *capture_read_counts(struct capture *capture, struct counts *counts)
{
	AUTO_ARRAY struct pieces pieces = {0};

	counts->rows.count = 0;
	counts->split = capture->options->split;
	describe_cores(&capture->pmus, counts);
	counts->duration_ns = capture_outcome(capture).duration_ns - capture->duration_read_ns;
	capture->duration_read_ns += counts->duration_ns;
	if (capture->thread_counts)
		TRY(thread_counts_settle(capture->thread_counts));
	TRY(pieces_read(capture, true, &pieces));
	if (counts->duration_ns == capture->duration_read_ns)
		check_coverage(capture, &pieces);
	array_for_each(piece, &pieces)
		if (counts->split != SPLIT_NONE)
			piece->row =
				counts->split == SPLIT_BY_CPU ? piece->counter->cpu : piece->tid;
	pieces_sort(&pieces);
	for (size_t at = 0; at < pieces.count;)
		at = add_rows(capture, counts, &pieces, at);
	return NULL;
}

void counts_free(struct counts *counts)
{
	array_free(&counts->rows);
	array_free(&counts->cores);
	string_pool_free(&counts->strings);
}
