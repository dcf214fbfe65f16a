#include "output/stat.h"

#include <math.h>

#include "base/text.h"
#include "output/json.h"
#include "stat_metrics.h"

static void put_place(struct json *json, const struct counts *counts, const struct count *count)
{
	if (counts->split == SPLIT_BY_CPU)
		json_unsigned(json, "cpu", count->cpu);
	if (counts->split == SPLIT_BY_THREAD) {
		json_unsigned(json, "tid", count->tid);
		json_string(json, "comm", count->comm);
	}
}

static void put_values(struct json *json, const struct stat_report *report,
		       const struct count *count)
{
	if (!count_has_value(count))
		json_null(json, "count");
	else if (!count_is_whole(count))
		json_number(json, "count", count->mean, count->unit ? 6 : 3);
	else
		json_unsigned(json, "count", count->value);
	json_string(json, "unit", count_unit(count));
	json_string(json, "status", count_status_name(count->status));
	json_unsigned(json, "enabled_ns", count->enabled_ns);
	json_unsigned(json, "running_ns", count->running_ns);
	if (report->is_repeated) {
		json_number(json, "stddev", standard_deviation(count->squared_error, count->runs),
			    3);
		json_unsigned(json, "runs", count->runs);
	}
	if (count->reason)
		json_string(json, "reason", count->reason);
}

static void put_core_types(struct json *json, const struct stat_report *report,
			   const struct count *whole)
{
	const struct count *last = array_last(&report->series->counts.rows);

	if (whole == last || !whole[1].core_type)
		return;
	json_begin_array(json, "core_types");
	for (const struct count *part = whole + 1; part <= last && part->core_type; part++) {
		json_begin_object(json, NULL);
		json_string(json, "core_type", part->core_type);
		put_values(json, report, part);
		json_end_object(json);
	}
	json_end_array(json);
}

/* A group's rows are together, and it has the number of its first event. */
static bool is_grouped(const struct counts *counts, const struct count *count)
{
	for (int step = -1; step <= 1; step += 2) {
		ptrdiff_t at = count - counts->rows.items + step;

		while (at >= 0 && (size_t)at < counts->rows.count &&
		       counts->rows.items[at].core_type)
			at += step;
		if (at >= 0 && (size_t)at < counts->rows.count &&
		    counts->rows.items[at].group == count->group &&
		    counts->rows.items[at].cpu == count->cpu &&
		    counts->rows.items[at].tid == count->tid)
			return true;
	}
	return false;
}

static void put_events(struct json *json, const struct stat_report *report)
{
	const struct counts *counts = &report->series->counts;

	json_begin_array(json, "events");
	array_for_each(count, &counts->rows) {
		if (count->core_type)
			continue;
		json_begin_object(json, NULL);
		json_string(json, "name", count->name);
		json_string(json, "scope", event_scope_name(count->scope));
		put_values(json, report, count);
		if (count->canonical && text_compare(count->canonical, count->name))
			json_string(json, "canonical", count->canonical);
		if (is_grouped(counts, count))
			json_unsigned(json, "group", count->group);
		put_place(json, counts, count);
		put_core_types(json, report, count);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_cores(struct json *json, const struct counts *counts)
{
	json_begin_array(json, "cores");
	array_for_each(core, &counts->cores) {
		json_begin_object(json, NULL);
		json_string(json, "pmu", core->pmu);
		json_string(json, "name", core->kind.table ? core->kind.table->name : NULL);
		if (core->kind.slots)
			json_unsigned(json, "slots", core->kind.slots);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_metric(struct json *json, const struct counts *counts,
		       const struct metric_result *result, bool was_asked_for)
{
	json_begin_object(json, NULL);
	json_string(json, "name", result->metric.kind->name);
	json_number(json, "value", result->value, 6);
	json_string(json, "unit", metric_unit_name(result->metric.kind->unit));
	json_string(json, "event", result->lead->name);
	put_place(json, counts, result->lead);
	if (result->core && counts->cores.count > 1)
		json_string(json, "core_type", result->core->pmu);
	if (was_asked_for) {
		json_string(json, "group", result->metric.group);
		json_string(json, "formula", result->metric.formula);
	}
	if (result->withheld)
		json_string(json, "reason", result->withheld);
	json_end_object(json);
}

static void put_metrics(struct json *json, const struct stat_report *report)
{
	const struct counts *counts = &report->series->counts;
	AUTO_FREE char *verdict = stat_verdict(report);
	AUTO_FREE char *next = stat_next_command(report);
	struct metric_result beside;

	json_begin_array(json, "metrics");
	array_for_each(result, &report->metrics->all)
		put_metric(json, counts, result, true);
	array_for_each(count, &counts->rows)
		if (stat_metric_beside(report, count, &beside))
			put_metric(json, counts, &beside, false);
	json_end_array(json);
	if (!verdict && !report->metrics->notes.count)
		return;
	json_begin_array(json, "notes");
	array_for_each(note, &report->metrics->notes)
		json_string(json, NULL, *note);
	json_end_array(json);
	json_string(json, "verdict", verdict);
	json_string(json, "next", next);
}

static void put_time(struct json *json, const char *key, bool is_known, double ns)
{
	if (is_known)
		json_unsigned(json, key, (uint64_t)round(ns));
	else
		json_null(json, key);
}

void stat_print_json(FILE *out, const struct stat_report *report)
{
	struct json json = {.out = out, .indented_depth = report->is_interval ? 0 : 2};
	const struct count_series *series = report->series;

	json_begin_object(&json, NULL);
	json_unsigned(&json, "schema", 1);
	if (report->is_interval)
		json_unsigned(&json, "time_ns", report->time_ns);
	json_string(&json, "command", report->command);
	if (report->exit_status == NO_EXIT_STATUS || report->ended_command)
		json_null(&json, "exit_status");
	else
		json_signed(&json, "exit_status", report->exit_status);
	put_time(&json, "elapsed_ns", series->elapsed_ns > 0 || !report->is_saved,
		 series->elapsed_ns);
	put_time(&json, "user_ns", series->has_cpu_time, series->user_ns);
	put_time(&json, "system_ns", series->has_cpu_time, series->system_ns);
	if (report->is_repeated) {
		put_time(&json, "elapsed_stddev_ns", series->runs > 1,
			 standard_deviation(series->elapsed_squared_error, series->runs));
		json_unsigned(&json, "runs", series->runs);
	}
	put_cores(&json, &series->counts);
	put_events(&json, report);
	put_metrics(&json, report);
	json_warnings(&json, report->warnings);
	json_end_object(&json);
}
