/* A diff as JSON and CSV, which have the same figures. */
#include <math.h>

#include "output/csv.h"
#include "output/diff.h"
#include "output/json.h"

enum {
	AMOUNT_OLD,
	AMOUNT_NEW,
	AMOUNT_DELTA,
	AMOUNT_ERROR,
	AMOUNT_SPREAD,
	AMOUNT_COUNT
};

static const char *const figure_names[AMOUNT_COUNT] = {"old", "new", "delta", "error", "spread"};

struct amounts {
	double values[AMOUNT_COUNT]; /* NAN where unknown */
};

/* A mean of small counts needs its fraction; a sampled weight is never that exact. */
static double rounded(const struct diff *diff, double value)
{
	return (diff->of_counts ? round(value * 100) / 100 : round(value)) + 0.0;
}

static struct amounts figures_of(const struct diff *diff, const struct diff_event *event,
				 const struct change *change)
{
	double old = event->has_side[SIDE_OLD] ? rounded(diff, change->mean[SIDE_OLD]) : NAN;
	double new = event->has_side[SIDE_NEW] ? rounded(diff, change->mean[SIDE_NEW]) : NAN;

	return (struct amounts){
		{old, new, rounded(diff, new - old),
		 diff_event_is_paired(event) ? rounded(diff, change_error(change)) : NAN,
		 rounded(diff, change->spread)}};
}

static const char *key_name(const struct diff *diff)
{
	return diff->by_function ? "function" : "symbol";
}

static bool is_whole(double value)
{
	return fabs(value) < 0x1p63 && value == floor(value);
}

static void write_figures(struct json *json, const struct diff *diff,
			  const struct diff_event *event, const struct diff_row *row)
{
	struct amounts figures = figures_of(diff, event, &row->change);

	for (size_t i = 0; i < AMOUNT_COUNT; i++) {
		if (is_whole(figures.values[i]))
			json_signed(json, figure_names[i], (int64_t)figures.values[i]);
		else
			json_number(json, figure_names[i], figures.values[i], 2);
	}
	json_bool(json, "failed", row->failed);
}

static void write_event(struct json *json, const struct diff *diff, const struct diff_event *event,
			uint64_t top)
{
	json_begin_object(json, NULL);
	json_string(json, "name", event->name);
	json_string(json, "unit", event->unit);
	write_figures(json, diff, event, &event->total);
	json_begin_array(json, "rows");
	array_for_each(row, diff_shown_rows(diff, event)) {
		if (!diff_shows_row(diff_shown_rows(diff, event), row, top))
			continue;
		json_begin_object(json, NULL);
		json_string(json, key_name(diff), row->name);
		json_string(json, "module", row->module);
		write_figures(json, diff, event, row);
		json_bool(json, "moved", row->moved);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static void write_time(struct json *json, const char *key, double ns)
{
	if (ns > 0)
		json_unsigned(json, key, (uint64_t)fmin(ns, 0x1p63));
	else
		json_null(json, key);
}

void diff_write_json(const struct diff *diff, uint64_t top, FILE *out)
{
	static const char *const gates[] = {[GATE_NONE] = NULL,
					    [GATE_PASS] = "pass",
					    [GATE_FAIL] = "fail",
					    [GATE_INCONCLUSIVE] = "inconclusive"};
	struct json json = {.out = out, .indented_depth = 4};

	json_begin_object(&json, NULL);
	json_unsigned(&json, "schema", 1);
	json_string(&json, "gate", gates[diff->gate]);
	json_begin_array(&json, "doubts");
	array_for_each(doubt, &diff->doubts)
		json_string(&json, NULL, *doubt);
	json_end_array(&json);
	json_unsigned(&json, "old_runs", diff->sides[SIDE_OLD].runs);
	json_unsigned(&json, "new_runs", diff->sides[SIDE_NEW].runs);
	write_time(&json, "old_elapsed_ns", diff->sides[SIDE_OLD].elapsed_ns);
	write_time(&json, "new_elapsed_ns", diff->sides[SIDE_NEW].elapsed_ns);
	write_time(&json, "per_ns", diff->rate_ns);
	json_warnings(&json, &diff->warnings);
	json_begin_array(&json, "events");
	array_for_each(event, &diff->events)
		write_event(&json, diff, event, top);
	json_end_array(&json);
	json_end_object(&json);
}

static void write_csv_row(struct csv *csv, const struct diff *diff, const struct diff_event *event,
			  const struct diff_row *row)
{
	struct amounts figures = figures_of(diff, event, &row->change);

	csv_text(csv, event->name);
	csv_text(csv, row->name);
	csv_text(csv, row->module);
	for (size_t i = 0; i < AMOUNT_COUNT; i++) {
		if (isnan(figures.values[i]))
			csv_text(csv, NULL);
		else
			csv_number(csv, "%.*f", is_whole(figures.values[i]) ? 0 : 2,
				   figures.values[i]);
	}
	csv_text(csv, row->failed ? "true" : "false");
	csv_end_row(csv);
}

void diff_write_csv(const struct diff *diff, uint64_t top, FILE *out)
{
	struct csv csv = {.out = out};

	csv_text(&csv, "event");
	csv_text(&csv, key_name(diff));
	csv_text(&csv, "module");
	for (size_t i = 0; i < AMOUNT_COUNT; i++)
		csv_text(&csv, figure_names[i]);
	csv_text(&csv, "failed");
	csv_end_row(&csv);
	array_for_each(event, &diff->events) {
		if (diff->of_counts)
			write_csv_row(&csv, diff, event, &event->total);
		array_for_each(row, diff_shown_rows(diff, event))
			if (diff_shows_row(diff_shown_rows(diff, event), row, top))
				write_csv_row(&csv, diff, event, row);
	}
}
