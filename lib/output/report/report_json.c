#include "output/json.h"
#include "output/report.h"
#include "profile/quality.h"
#include "report_data.h"
#include "report_timeline.h"

static void write_value(struct json *json, const char *key, struct value value)
{
	switch (value.kind) {
	case VALUE_UNKNOWN:
		json_null(json, key);
		break;
	case VALUE_TEXT:
		json_string(json, key, value.text);
		break;
	case VALUE_NUMBER:
		json_unsigned(json, key, value.number);
		break;
	case VALUE_ADDRESS:
		json_address(json, key, value.number);
		break;
	case VALUE_LIST:
		json_begin_array(json, key);
		array_for_each(name, value.list)
			json_string(json, NULL, *name);
		json_end_array(json);
		break;
	}
}

static void write_data(struct json *json, const struct data *data)
{
	for (const struct datum *datum = data->items; datum < data->items + data->count; datum++) {
		if (datum->kind == DATUM_PERCENT)
			json_number(json, datum->name, datum->percent, PERCENT_DECIMALS);
		else if (datum->kind == DATUM_FLAG)
			json_bool(json, datum->name, datum->flag);
		else
			write_value(json, datum->name, datum->value);
	}
}

static void write_row(struct json *json, const struct histogram *histogram, const struct row *row)
{
	struct data data;

	data_of_row(histogram, row, &data);
	json_begin_object(json, NULL);
	write_data(json, &data);
	if (histogram->core_types.count) {
		json_begin_object(json, "self_by_core_type");
		for (size_t i = 0; i < histogram->core_types.count; i++)
			json_unsigned(json, histogram->core_types.items[i].name,
				      row->core_weights ? row->core_weights[i] : 0);
		json_end_object(json);
	}
	json_end_object(json);
}

static void write_tree(struct json *json, const struct report *report,
		       const struct report_section *section)
{
	const struct call_tree *tree = section->tree;
	struct data data;

	for (uint32_t index = call_tree_next(tree, 0, true), next; index; index = next) {
		data_of_node(report, section, index, &data);
		json_begin_object(json, NULL);
		write_data(json, &data);
		json_begin_array(json, "children");
		next = call_tree_next(tree, index, true);
		uint32_t next_depth = next ? call_tree_node(tree, next)->depth : 1;

		for (uint32_t open = call_tree_node(tree, index)->depth; open >= next_depth;
		     open--) {
			json_end_array(json);
			json_end_object(json);
		}
	}
}

static void write_stack_quality(struct json *json, const struct profile *profile, uint32_t event)
{
	struct stack_quality quality = quality_of_stacks(profile, event);

	if (!quality.complete && !quality.truncated && !quality.without_user_part &&
	    !quality.unseen_percent) {
		json_null(json, "stacks");
		return;
	}
	json_begin_object(json, "stacks");
	json_unsigned(json, "complete", quality.complete);
	json_unsigned(json, "truncated", quality.truncated);
	json_unsigned(json, "without_user_part", quality.without_user_part);
	json_number(json, "complete_percent", quality_complete_percent(&quality), 1);
	if (profile->recording->events.items[event].has_states)
		json_number(json, "unseen_percent", quality.unseen_percent, 1);
	json_string(json, "most_truncated_in",
		    quality.truncated ? recording_module(profile->recording, quality.module)->name
				      : NULL);
	json_end_object(json);
}

static void write_core_types(struct json *json, const struct histogram *histogram)
{
	json_begin_array(json, "core_types");
	array_for_each(share, &histogram->core_types) {
		json_begin_object(json, NULL);
		json_string(json, "name", share->name);
		json_unsigned(json, "samples", share->samples);
		json_unsigned(json, "total", share->weight);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_working_sets(struct json *json, const struct report_section *section)
{
	uint64_t card_size = section->histogram->options.card_size;

	json_unsigned(json, "card_size", card_size);
	json_begin_array(json, "working_set");
	for (size_t i = 0; i < COUNT_OF(section->working_sets); i++) {
		json_begin_object(json, NULL);
		json_unsigned(json, "percent", section->working_sets[i].percent);
		json_unsigned(json, "cards", section->working_sets[i].cards);
		json_unsigned(json, "bytes", section->working_sets[i].cards * card_size);
		json_end_object(json);
	}
	json_end_array(json);
}

/* A perf.data or an unfinished recording does not give every figure. */
static void write_if_known(struct json *json, const char *key, uint64_t number, bool is_known)
{
	if (is_known)
		json_unsigned(json, key, number);
	else
		json_null(json, key);
}

static bool has_perf_input(const struct recording *recording)
{
	array_for_each(run, &recording->runs)
		if (run->source == RUN_PERF)
			return true;
	return false;
}

static void write_section(struct json *json, const struct report *report,
			  const struct report_section *section)
{
	const struct profile *profile = report->profile;
	const struct event *event = &profile->recording->events.items[section->event];
	const struct profile_totals *totals = &profile->totals.items[section->event];
	const struct histogram *histogram = section->histogram;

	json_begin_object(json, NULL);
	json_string(json, "name", event->name);
	json_string(json, "scope", event_scope_name(event->scope));
	json_string(json, "unit", event_unit(event));
	json_unsigned(json, "samples", totals->samples);
	json_unsigned(json, "total", totals->weight);
	json_unsigned(json, "kept_samples", totals->kept_samples);
	json_unsigned(json, "kept_total", totals->kept_weight);
	json_unsigned(json, "lost", event->totals.lost);
	write_if_known(json, "count", event->totals.count,
		       event->totals.enabled_ns && !has_perf_input(profile->recording));
	write_if_known(json, "enabled_ns", event->totals.enabled_ns, event->totals.enabled_ns);
	write_if_known(json, "running_ns", event->totals.running_ns, event->totals.enabled_ns);
	json_bool(json, "imprecise", event->imprecise);
	write_stack_quality(json, profile, section->event);
	if (histogram && histogram->core_types.count)
		write_core_types(json, histogram);
	if (histogram && section->working_sets[0].percent)
		write_working_sets(json, section);
	if (section->timeline)
		write_timeline(json, section->timeline);
	json_begin_array(json, "rows");
	if (histogram)
		for (size_t i = 0, count = report_row_count(report, histogram); i < count; i++)
			write_row(json, histogram, &histogram->rows.items[i]);
	else if (section->tree)
		write_tree(json, report, section);
	json_end_array(json);
	json_end_object(json);
}

static void write_runs(struct json *json, const struct report *report)
{
	const struct recording *recording = report->profile->recording;
	struct run merged = report_merged_run(report);
	uint64_t lost = 0;

	array_for_each(event, &recording->events)
		lost += event->totals.lost;
	json_string(json, "command", merged.command);
	json_string(json, "arch", arch_id_name(merged.arch));
	write_if_known(json, "duration_ns", merged.duration_ns, merged.duration_ns);
	if (merged.exit_status == NO_EXIT_STATUS)
		json_null(json, "exit_status");
	else
		json_signed(json, "exit_status", merged.exit_status);
	json_unsigned(json, "lost", lost);
	json_begin_array(json, "inputs");
	array_for_each(run, &recording->runs) {
		json_begin_object(json, NULL);
		json_string(json, "path", run->path);
		json_string(json, "command", run->command);
		json_string(json, "arch", arch_id_name(run->arch));
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_metrics(struct json *json, const struct sampled_metrics *metrics)
{
	json_begin_array(json, "metrics");
	array_for_each(core, &metrics->cores) {
		array_for_each(metric, &(*core)->set.metrics) {
			json_begin_object(json, NULL);
			json_string(json, "name", metric->kind->name);
			json_number(
				json, "value",
				sampled_core_estimate(metrics, *core, metric->kind, (*core)->whole)
					.value,
				PERCENT_DECIMALS);
			json_string(json, "unit", metric_unit_name(metric->kind->unit));
			json_string(json, "formula", metric->formula);
			if ((*core)->type)
				json_string(json, "core_type", (*core)->type);
			json_end_object(json);
		}
	}
	json_end_array(json);
	json_begin_array(json, "notes");
	array_for_each(note, &metrics->notes)
		json_string(json, NULL, *note);
	json_end_array(json);
}

void report_put_json(const struct report *report, struct json *json)
{
	report_explain(report, SIZE_MAX);
	json_unsigned(json, "schema", 1);
	write_runs(json, report);
	if (report->options.metrics)
		write_metrics(json, report->options.metrics);
	json_begin_array(json, "events");
	array_for_each(section, &report->sections)
		write_section(json, report, section);
	json_end_array(json);
	json_warnings(json, &report->profile->recording->warnings);
}

void report_write_json(const struct report *report, FILE *out)
{
	struct json json = {.out = out, .indented_depth = 4};

	json_begin_object(&json, NULL);
	report_put_json(report, &json);
	json_end_object(&json);
}
