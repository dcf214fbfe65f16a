/* The gate passes only what it could have seen fail. */
#include <math.h>

#include "base/buffer.h"
#include "diff_tables.h"

/* Where part of a growth has only moved, the rest must be this many standard errors. */
#define ERRORS_TO_BE_SURE 3

double diff_percent(const struct diff_event *event, double amount)
{
	double total = event->total.change.mean[SIDE_OLD];

	return total > 0 ? 100 * amount / total : NAN;
}

static double limit_of(const struct diff *diff, const struct diff_event *event)
{
	return event->total.change.mean[SIDE_OLD] * diff->gate_percent / 100;
}

/* Those that put even a failure in doubt. */
static void find_gaps(struct diff *diff, const struct diff_event *event,
		      const struct event_series *series)
{
	if (diff->of_counts || !diff_event_is_paired(event))
		return;
	for (enum side side = 0; side < SIDE_COUNT; side++)
		if (event->total.change.mean[side] <= 0)
			diff_add_doubt(diff, "%s has no samples of %s; record for longer",
				       diff->sides[side].path, event->name);
	if (series->unseen_percent > diff->gate_percent)
		diff_add_doubt(diff,
			       "a run missed %.1f%% of %s, more than the limit of %g%%; record "
			       "again as its "
			       "warning says",
			       series->unseen_percent, event->name, diff->gate_percent);
}

/* A symbol fails only with its callers, or a rename or other inlining would fail it. */
static void judge_growth(struct diff *diff, struct diff_event *event, struct diff_row *row,
			 const struct caller_table *callers)
{
	struct attribution shared =
		caller_table_attribute(callers, event - diff->events.items, row->id);
	double limit = limit_of(diff, event);
	bool is_all_shared =
		change_delta(&row->change) - shared.growth <= ERRORS_TO_SEE * shared.error;

	if (is_all_shared || shared.growth > limit)
		row->failed = shared.growth >
			      (is_all_shared ? ERRORS_TO_SEE : ERRORS_TO_BE_SURE) * shared.error;
	else if (shared.without_callers > limit)
		row->lacks_callers = true;
	else
		row->moved = true;
}

/* A function that grew gets the verdict of the symbols that hold it. */
static void mark_functions(const struct diff *diff, struct diff_event *event)
{
	const struct diff_tables *tables = diff->tables;
	AUTO_FREE const struct diff_row **symbols =
		must_calloc(tables->row_count + 1, sizeof(*symbols));

	array_for_each(row, &event->symbols)
		symbols[row->id] = row;
	array_for_each(row, &event->functions) {
		if (!row->significant || change_delta(&row->change) <= limit_of(diff, event))
			continue;
		array_for_each(part, &tables->measurements) {
			const struct diff_row *host =
				symbols[tables->measurements.items[part->host].row];

			row->failed |= part->row == row->id && host->failed;
			row->moved |= part->row == row->id && host->moved;
		}
	}
}

static bool mark_failures(struct diff *diff, struct diff_event *event,
			  const struct caller_table *callers)
{
	double limit = limit_of(diff, event);
	bool any = event->total.significant && change_delta(&event->total.change) > limit;

	event->total.failed = any;
	array_for_each(row, &event->symbols) {
		if (change_delta(&row->change) > limit && row->significant)
			judge_growth(diff, event, row, callers);
		any |= row->failed;
	}
	mark_functions(diff, event);
	return any;
}

static const char *how_to_see_more(const struct diff *diff)
{
	return diff->of_counts ? "take more runs with stat -r"
			       : "record for longer, with a higher -F, or more runs";
}

static void doubt_growth(struct diff *diff, const struct diff_event *event,
			 const struct diff_row *row)
{
	if (row->lacks_callers)
		diff_add_doubt(
			diff,
			"%s of %s grew by more than %g%%, but without its callers that cannot be "
			"told from work that only moved; record with whole call chains",
			row->label, event->name, diff->gate_percent);
	else if (change_delta(&row->change) > limit_of(diff, event) && !row->moved)
		diff_add_doubt(diff,
			       "%s of %s grew by more than %g%%, but noise could explain that; %s",
			       row->label ?: "the total", event->name, diff->gate_percent,
			       how_to_see_more(diff));
}

/* On a machine without a PMU, half of stat's default events are such. */
static void doubt_uncounted(struct diff *diff)
{
	AUTO_BUFFER struct buffer counted = {0};
	AUTO_BUFFER struct buffer uncounted = {0};

	for (size_t i = 0; i < diff->events.count; i++) {
		const char *name = diff->events.items[i].name;
		const char *status = diff->tables->events.items[i].uncounted[SIDE_OLD];

		if (status)
			buffer_printf(&uncounted, "%s%s (%s)", uncounted.size ? ", " : "", name,
				      status);
		else
			buffer_printf(&counted, "%s%s", counted.size ? "," : "", name);
	}
	if (uncounted.size)
		diff_add_doubt(diff, "neither side counted %s; %s%s", buffer_text(&uncounted),
			       counted.size
				       ? "to gate on the others, or some of them, give --event "
				       : "`armprof list` shows what can be counted",
			       buffer_text(&counted));
}

/* Those that forbid a pass, but leave a failure elsewhere certain. */
static void find_blind_spots(struct diff *diff, const struct diff_event *event)
{
	double visible = ERRORS_TO_SEE * event->total.change.error;

	if (visible > limit_of(diff, event) && event->total.change.mean[SIDE_OLD] > 0) {
		diff_add_doubt(diff, "too few %s of %s to see %g%%: noise hides up to %.1f%%; %s",
			       diff->of_counts ? "runs" : "samples", event->name,
			       diff->gate_percent, diff_percent(event, visible),
			       how_to_see_more(diff));
		return;
	}
	doubt_growth(diff, event, &event->total);
	array_for_each(row, &event->symbols)
		doubt_growth(diff, event, row);
}

void diff_judge(struct diff *diff, double percent)
{
	bool failed = false;

	diff->gate_percent = percent;
	diff->gate = GATE_INCONCLUSIVE;
	if (!diff->events.count)
		diff_add_doubt(diff, "neither side has an event; measure again");
	for (size_t i = 0; i < diff->events.count; i++)
		find_gaps(diff, &diff->events.items[i], &diff->tables->events.items[i]);
	if (diff->doubts.count)
		return;

	AUTO(caller_table) *callers = caller_table_create(diff->tables);

	array_for_each(event, &diff->events)
		failed |= mark_failures(diff, event, callers);
	if (failed) {
		diff->gate = GATE_FAIL;
		return;
	}
	doubt_uncounted(diff);
	array_for_each(event, &diff->events)
		if (diff_event_is_paired(event))
			find_blind_spots(diff, event);
	if (!diff->doubts.count)
		diff->gate = GATE_PASS;
}
