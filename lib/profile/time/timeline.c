#include "profile/timeline.h"

#include "base/clock.h"
#include "candidates.h"

/* Long enough to hold several samples and a turn of the scheduler. */
#define SEARCH_STEP (20 * NS_PER_MS)

#define MOST_SPANS 12
#define LONGEST_SPIKE NS_PER_S

/* In parts of the run, and of the span that holds it. */
#define PHASE_PART 5
#define INNER_SPAN_PART 8

static uint64_t length_of(const struct time_span *span)
{
	return span->to - span->from;
}

static int compare_strengths(const void *left, const void *right)
{
	const struct time_span *a = left, *b = right;

	return COMPARE(b->strength, a->strength) ?: COMPARE(a->from, b->from) ?: COMPARE(a->track, b->track) ?: COMPARE(a->to, b->to);
}

static int compare_times(const void *left, const void *right)
{
	const struct time_span *a = left, *b = right;

	return COMPARE(a->from, b->from) ?: COMPARE(b->to, a->to) ?: COMPARE(a->kind, b->kind);
}

/*
 * One cause shows in many series: in each caller, and in each thread that it holds up. A stall
 * beside a spike is news, and so is something brief and unique within a long span.
 */
static bool repeats(const struct time_span *span, const struct time_span *stronger)
{
	uint64_t from = MAX(span->from, stronger->from), to = MIN(span->to, stronger->to);

	if (to <= from || to - from < length_of(span) / 2 || span->kind != stronger->kind)
		return false;
	return !span->is_alone || length_of(span) > length_of(stronger) / INNER_SPAN_PART;
}

static void choose_spans(struct timeline *timeline, struct time_spans *candidates)
{
	array_sort(candidates, compare_strengths);
	array_for_each(candidate, candidates) {
		bool is_new = true;

		array_for_each(chosen, &timeline->spans)
			is_new &= !repeats(candidate, chosen);
		if (is_new)
			array_push(&timeline->spans, *candidate);
	}
	timeline->spans_left_out = timeline->spans.count - MIN(timeline->spans.count, MOST_SPANS);
	timeline->spans.count -= timeline->spans_left_out;
}

/* What to compare it with: a stronger span of work that holds it, or else the run. */
static struct time_span frame_of(const struct timeline *timeline, const struct time_span *span)
{
	for (const struct time_span *other = timeline->spans.items; other < span; other++)
		if (span->kind != SPAN_STALL && other->kind != SPAN_STALL &&
		    other->from <= span->from && other->to >= span->to)
			return *other;
	return (struct time_span){.from = timeline->grid->from, .to = timeline->grid->to};
}

struct timeline *timeline_create(struct profile *profile, uint32_t event, size_t most_tracks)
{
	struct timeline *timeline = NEW(struct timeline);
	AUTO(time_grid) *coarse = time_grid_create(
		profile, &(struct time_grid_options){event, most_tracks, SEARCH_STEP});
	AUTO_ARRAY struct time_spans candidates = {0};

	timeline->grid = time_grid_create(
		profile, &(struct time_grid_options){event, .most_tracks = most_tracks});
	find_candidate_spans(coarse, &candidates);
	choose_spans(timeline, &candidates);
	array_for_each(span, &timeline->spans) {
		struct time_span frame = frame_of(timeline, span);

		if (span->kind == SPAN_SPIKE &&
		    length_of(span) > MIN((coarse->to - coarse->from) / PHASE_PART, LONGEST_SPIKE))
			span->kind = SPAN_PHASE;
		span_explain(span, &frame, coarse);
	}
	array_sort(&timeline->spans, compare_times);
	return timeline;
}

void timeline_destroy(struct timeline *timeline)
{
	if (!timeline)
		return;
	time_grid_destroy(timeline->grid);
	array_free(&timeline->spans);
	free(timeline);
}
