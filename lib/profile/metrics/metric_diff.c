#include "profile/metric_diff.h"

#include <math.h>

/* Many rows are looked at, so two standard errors would mark some by chance. */
#define SIGNIFICANT_ERRORS 3

static struct metric_diff_row *row_for(struct metric_diff *diff, const char *function,
				       const char *module, const char *core_type)
{
	const char *names[] = {string_pool_add(&diff->strings, function),
			       string_pool_add(&diff->strings, module),
			       string_pool_add(&diff->strings, core_type)};
	uint64_t key = hash_bytes(names, sizeof(names), 0);

	if (!map_get(&diff->row_numbers, key)) {
		array_push(&diff->rows, (struct metric_diff_row){names[0], names[1], names[2],
								 .percent = function ? 0 : 100});
		map_set(&diff->row_numbers, key, diff->rows.count);
	}
	return &diff->rows.items[map_get(&diff->row_numbers, key) - 1];
}

struct metric_change metric_diff_change(const struct metric_diff_row *row,
					const struct metric_kind *kind)
{
	array_for_each(change, &row->changes)
		if (change->kind == kind)
			return *change;
	return (struct metric_change){kind, {{NAN, NAN}, {NAN, NAN}}};
}

/* Namesakes come heaviest first, and that one stays. */
static void set_estimate(struct metric_diff *diff, struct metric_diff_row *row, enum side side,
			 const struct metric_kind *kind, struct estimate estimate)
{
	struct metric_change *found = NULL;
	bool has_column = false;

	array_for_each(column, &diff->columns)
		has_column |= *column == kind;
	if (!has_column)
		array_push(&diff->columns, kind);
	array_for_each(change, &row->changes)
		if (change->kind == kind)
			found = change;
	if (!found) {
		array_push(&row->changes, metric_diff_change(row, kind));
		found = array_last(&row->changes);
	}
	if (isnan(found->sides[side].value))
		found->sides[side] = estimate;
}

static void add_function(struct metric_diff *diff, enum side side,
			 const struct histogram *histogram, const struct sampled_metrics *metrics,
			 const struct row *row)
{
	const struct profile *view = histogram->profile;
	const struct source_function *function = row_function(histogram, row);

	array_for_each(kind, &metrics->columns) {
		struct estimate estimate = sampled_row_estimate(metrics, *kind, row);

		if (isnan(estimate.value))
			continue;

		struct metric_diff_row *own = row_for(
			diff, function->name,
			recording_module(view->recording, function->module)->name,
			sampled_metrics_keys(metrics) ? tally_core_type(view, row->tally) : NULL);

		own->percent = fmax(own->percent,
				    profile_percent(view, histogram->options.event, row->weight));
		set_estimate(diff, own, side, *kind, estimate);
	}
}

void metric_diff_add_profile(struct metric_diff *diff, enum side side, struct profile *view,
			     const struct sampled_metrics *metrics)
{
	AUTO(histogram) *functions = histogram_create(
		view, &(struct histogram_options){.event = profile_first_event(view),
						  .keys = BIT(KEY_FUNCTION) |
							  sampled_metrics_keys(metrics),
						  .all_events = true});

	array_for_each(core, &metrics->cores)
		array_for_each(metric, &(*core)->set.metrics)
			set_estimate(diff,
				     row_for(diff, NULL, NULL,
					     metrics->cores.count > 1 ? (*core)->type : NULL),
				     side, metric->kind,
				     sampled_core_estimate(metrics, *core, metric->kind,
							   (*core)->whole));
	array_for_each(row, &functions->rows)
		add_function(diff, side, functions, metrics, row);
	diff->is_damaged |= recording_is_damaged(view->recording);
}

void metric_diff_add_counts(struct metric_diff *diff, enum side side,
			    const struct count_series *series, const struct metric_results *results)
{
	array_for_each(result, &results->all)
		set_estimate(diff,
			     row_for(diff, NULL, NULL,
				     result->core && series->counts.cores.count > 1
					     ? result->core->pmu
					     : NULL),
			     side, result->metric.kind, (struct estimate){result->value, NAN});
}

static int compare_rows(const void *left, const void *right)
{
	const struct metric_diff_row *a = left, *b = right;

	return COMPARE(!b->function, !a->function) ?: COMPARE(b->percent, a->percent) ?: text_compare(a->function, b->function) ?: text_compare(a->core_type, b->core_type);
}

void metric_diff_finish(struct metric_diff *diff)
{
	array_sort(&diff->rows, compare_rows);
	map_free(&diff->row_numbers, NULL);
}

bool metric_change_is_significant(const struct metric_change *change)
{
	const struct estimate *old = &change->sides[SIDE_OLD], *new = &change->sides[SIDE_NEW];

	return fabs(new->value - old->value) > SIGNIFICANT_ERRORS * hypot(old->error, new->error);
}

void metric_diff_free(struct metric_diff *diff)
{
	array_for_each(row, &diff->rows)
		array_free(&row->changes);
	array_free(&diff->rows);
	array_free(&diff->columns);
	warnings_free(&diff->warnings);
	map_free(&diff->row_numbers, NULL);
	string_pool_free(&diff->strings);
}
