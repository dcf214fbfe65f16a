#include "profile/metrics.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"

/* Groups take turns every few milliseconds, so an estimate needs several turns. */
#define LEAST_SHARED_NS (20 * NS_PER_MS)

/* The rows that a formula may draw on: those of one CPU or thread, and one kind of core. */
struct row_range {
	const struct count_series *series;
	const struct count *first, *end;
	const char *core_type;	    /* NULL for the sums over all kinds */
	const struct count *beside; /* if set, only rows that can pair with this one */
};

static bool is_same_place(const struct count *a, const struct count *b)
{
	return a->cpu == b->cpu && a->tid == b->tid;
}

static struct row_range range_around(const struct count_series *series, const struct count *row)
{
	struct row_range range = {series, row, row + 1, .core_type = NULL};

	while (range.first > series->counts.rows.items && is_same_place(range.first - 1, row))
		range.first--;
	while (range.end <= array_last(&series->counts.rows) && is_same_place(range.end, row))
		range.end++;
	return range;
}

/* The kind of core that a row is confined to, if there are several. Names are pooled. */
static const char *core_type_of(const struct row_range *range, const struct count *row)
{
	return row->core_type ?: range->series->counts.cores.count > 1 ? row->pmu : NULL;
}

/* A clock counts kernel time whatever its scope. */
static bool has_same_scope(const struct count *a, const struct count *b)
{
	return a->scope == b->scope || a->counts_ns || b->counts_ns;
}

static bool offers(const struct row_range *range, const struct count *row, const char *event)
{
	bool is_sum_of_some =
		row->pmu && !row->core_type && row + 1 < range->end && row[1].core_type;

	return row->canonical && !strcmp(row->canonical, event) &&
	       row->status <= COUNT_NOT_COUNTED && core_type_of(range, row) == range->core_type &&
	       !is_sum_of_some && (!range->beside || has_same_scope(range->beside, row));
}

static bool range_has(void *context, const char *event)
{
	const struct row_range *range = context;

	if (!strcmp(event, METRIC_ELAPSED))
		return range->series->elapsed_ns > 0;
	for (const struct count *row = range->first; row < range->end; row++)
		if (offers(range, row, event))
			return true;
	return false;
}

static const struct count *find_in_group(const struct row_range *range, uint32_t group,
					 const char *event)
{
	for (const struct count *row = range->first; row < range->end; row++)
		if (row->group == group && metric_events_match(row->canonical, event) &&
		    offers(range, row, row->canonical))
			return row;
	return NULL;
}

/* The row of one of the metric's events whose group has the most of the others. */
static const struct count *best_row(const struct row_range *range, const struct metric *metric,
				    const char *event, const struct count *lead)
{
	const struct count *best = NULL;
	size_t most = 0;

	for (const struct count *row = range->first; row < range->end; row++) {
		if (!metric_events_match(row->canonical, event) ||
		    !offers(range, row, row->canonical) || (lead && !has_same_scope(lead, row)))
			continue;

		size_t score = 1;

		if (lead && row->group == lead->group)
			return row;
		for (size_t i = 0; count_has_value(row) && i < metric->event_count; i++)
			score += find_in_group(range, row->group, metric->events[i].name) != NULL;
		if (score > most) {
			best = row;
			most = score;
		}
	}
	return best;
}

/* Groups run at different times, and the cycles of each say how much it saw. */
static double count_as_in(const struct row_range *range, const struct count *row,
			  const struct count *lead)
{
	const struct count *own = find_in_group(range, row->group, "cycles");
	const struct count *leads = find_in_group(range, lead->group, "cycles");

	return own && leads && own->mean > 0 && count_has_value(leads)
		       ? row->mean * leads->mean / own->mean
		       : row->mean;
}

static const char *check_row(const struct metric_kind *kind, const struct count *row,
			     const struct count *lead)
{
	if (!row || (kind->unit == UNIT_GHZ && lead->scope != SCOPE_ALL))
		return "its events were counted in different scopes";
	if (!count_has_value(row))
		return "one of its events never had a counter; measure for longer";
	if (row->status == COUNT_SCALED && row->running_ns && row->running_ns < LEAST_SHARED_NS)
		return "its events had a counter for under 20 ms; measure for longer";
	return NULL;
}

static void evaluate(const struct row_range *range, struct metric_result *result)
{
	const struct metric *metric = &result->metric;
	double counts[MOST_METRIC_EVENTS];

	result->value = NAN;
	for (size_t i = 0; i < metric->event_count; i++) {
		const char *event = metric->events[i].name;

		counts[i] = range->series->elapsed_ns;
		if (!strcmp(event, METRIC_ELAPSED))
			continue;

		const struct count *row =
			i ? best_row(range, metric, event, result->lead) : result->lead;

		result->withheld = check_row(metric->kind, row, result->lead);
		if (result->withheld)
			return;
		counts[i] = count_as_in(range, row, result->lead);
	}
	result->withheld = metric_evaluate(metric, counts, &result->value);
	result->is_impossible = result->withheld;
}

static const struct counted_core *core_of(const struct row_range *range)
{
	const struct counts *counts = &range->series->counts;

	array_for_each(core, &counts->cores)
		if (counts->cores.count == 1 || core->pmu == range->core_type)
			return core;
	return NULL;
}

static struct event_supply supply_of(struct row_range *range)
{
	const struct counts *counts = &range->series->counts;
	const struct counted_core *core = core_of(range);
	struct event_supply supply = {.has = range_has, .context = range};

	if (core)
		supply.core = core->kind;
	else if (counts->cores.items && counts->cores.count)
		supply.core.table = counts->cores.items[0].kind.table;
	return supply;
}

bool metric_of(const struct count_series *series, const struct count *count,
	       struct metric_result *result)
{
	struct row_range range = range_around(series, count);

	range.core_type = core_type_of(&range, count);
	range.beside = count;
	*result = (struct metric_result){.lead = count, .core = core_of(&range)};

	struct event_supply supply = supply_of(&range);

	if (!count_has_value(count) || !metric_beside(count->canonical, &supply, &result->metric))
		return false;
	evaluate(&range, result);
	/* Nobody asked for it, so it needs no excuse. */
	return !result->withheld;
}

static void add_note(struct metric_results *results, const char *note)
{
	array_for_each(known, &results->notes)
		if (!strcmp(*known, note))
			return;
	array_push(&results->notes, arena_printf(&results->arena, "%s", note));
}

/* If one share of the slots is impossible, so is what the others were worked out from. */
static void withhold_together(struct metric_results *results, size_t first)
{
	struct metric_result *end = results->all.items + results->all.count;
	bool is_impossible = false;

	for (struct metric_result *result = results->all.items + first; result < end; result++)
		is_impossible |= metric_is_slot_share(&result->metric) && result->is_impossible;
	for (struct metric_result *result = results->all.items + first;
	     is_impossible && result < end; result++) {
		if (!metric_is_slot_share(&result->metric) || result->withheld)
			continue;
		result->withheld = "another share of the slots is impossible";
		result->value = NAN;
	}
}

static void add_range(struct row_range *range, const struct metric_request *request,
		      struct metric_set *set, struct metric_results *results)
{
	struct event_supply supply = supply_of(range);
	bool is_mixed = range->series->counts.cores.count > 1 && !range->core_type;
	size_t first = results->all.count;

	set->metrics.count = set->notes.count = 0;
	metrics_choose(request, &supply, set);
	array_for_each(metric, &set->metrics) {
		struct metric_result result = {
			*metric, best_row(range, metric, metric->events[0].name, NULL),
			.core = core_of(range)};

		/* The others are given for each kind of core. */
		if (is_mixed && !metric_has_software_event(metric))
			continue;
		evaluate(range, &result);
		array_push(&results->all, result);
	}
	if (results->all.count > first)
		withhold_together(results, first);
	array_for_each(note, &set->notes)
		if (!is_mixed)
			add_note(results, *note);
}

/* Where threads or kinds of core are apart, the busiest counts most. */
static bool costs_more(const struct metric_result *a, const struct metric_result *b)
{
	const struct metric_cost *first = &a->metric.kind->cost, *second = &b->metric.kind->cost;

	if (first->rank != second->rank)
		return first->rank > second->rank;
	if (a->core != b->core || !is_same_place(a->lead, b->lead))
		return a->value * first->weight * (double)a->lead->enabled_ns >
		       b->value * second->weight * (double)b->lead->enabled_ns;
	return a->value * first->weight > b->value * second->weight;
}

void metrics_work_out(const struct count_series *series, const struct metric_request *request,
		      struct metric_results *results)
{
	const struct counts *counts = &series->counts;
	AUTO_METRIC_SET struct metric_set set = {0};

	for (size_t at = 0; at < counts->rows.count;) {
		struct row_range range = range_around(series, &counts->rows.items[at]);

		for (size_t i = 0; counts->cores.count > 1 && i < counts->cores.count; i++) {
			range.core_type = counts->cores.items[i].pmu;
			add_range(&range, request, &set, results);
		}
		range.core_type = NULL;
		add_range(&range, request, &set, results);
		at = (size_t)(range.end - counts->rows.items);
	}

	const char *missing = metric_set_missing(&set);

	if (missing)
		add_note(results, arena_printf(&results->arena,
					       "The events for %s are missing here.", missing));
	array_for_each(result, &results->all)
		if (!result->withheld && result->metric.kind->cost.rank &&
		    (!results->largest_cost || costs_more(result, results->largest_cost)))
			results->largest_cost = result;
}

bool metric_results_have(const struct metric_results *results, const struct metric_kind *kind)
{
	array_for_each(result, &results->all)
		if (result->metric.kind == kind)
			return true;
	return false;
}

void metric_results_free(struct metric_results *results)
{
	array_free(&results->all);
	array_free(&results->notes);
	arena_free(&results->arena);
	results->largest_cost = NULL;
}
