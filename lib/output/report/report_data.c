#include "report_data.h"

#include <math.h>

static void add_value(struct data *data, const char *name, struct value value)
{
	data->items[data->count++] = (struct datum){name, DATUM_VALUE, .value = value};
}

static void add_number(struct data *data, const char *name, uint64_t number)
{
	add_value(data, name, (struct value){VALUE_NUMBER, .number = number});
}

static void add_weights(struct data *data, const struct profile *profile, uint32_t event,
			const struct row *row, bool inclusive)
{
	add_number(data, "samples", row->samples);
	add_number(data, "self", row->weight);
	data->items[data->count++] = (struct datum){
		"percent", DATUM_PERCENT, .percent = profile_percent(profile, event, row->weight)};
	if (!inclusive)
		return;
	add_number(data, "inclusive", row->inclusive);
	data->items[data->count++] =
		(struct datum){"inclusive_percent", DATUM_PERCENT,
			       .percent = profile_percent(profile, event, row->inclusive)};
}

static const char *member_for(const struct profile *profile, const char *what, const char *which)
{
	AUTO_FREE char *name = must_asprintf("%s:%s", what, which);

	return recording_string(profile->recording, name);
}

static void add_other_events(struct data *data, const struct histogram *histogram,
			     const struct row *row)
{
	const struct profile *profile = histogram->profile;
	const struct sampled_metrics *metrics = histogram->options.metrics;

	for (uint32_t event = 0;
	     histogram->options.side_by_side && event < MIN(profile->totals.count, LIMIT_EVENTS);
	     event++) {
		uint64_t weight = row ? row->by_event[event].weight : 0;

		if (!profile->totals.items[event].selected)
			continue;
		add_number(
			data,
			member_for(profile, "self", profile->recording->events.items[event].name),
			weight);
		data->items[data->count++] = (struct datum){
			member_for(profile, "percent",
				   profile->recording->events.items[event].name),
			DATUM_PERCENT, .percent = profile_percent(profile, event, weight)};
	}
	for (size_t i = 0; metrics && i < metrics->columns.count; i++) {
		const struct metric_kind *kind = metrics->columns.items[i];
		double value = row ? sampled_row_estimate(metrics, kind, row).value : NAN;

		if (isnan(value))
			add_value(data, kind->name, (struct value){0});
		else
			data->items[data->count++] =
				(struct datum){kind->name, DATUM_PERCENT, .percent = value};
	}
}

void data_of_row(const struct histogram *histogram, const struct row *row, struct data *data)
{
	data->count = 0;
	for (enum sort_key_id id = 0; id < KEY_COUNT; id++)
		if (histogram_column(histogram, id))
			add_value(data, sort_key(id)->member,
				  row ? sort_key(id)->value(&histogram->context, row->tally)
				      : (struct value){0});
	for (enum field field = 0; field < FIELD_COUNT; field++) {
		if (!(histogram->fields & BIT(field)))
			continue;
		struct value value = row ? row_value(histogram, row, field) : (struct value){0};

		if (field == FIELD_INLINED)
			data->items[data->count++] =
				(struct datum){field_name(field), DATUM_FLAG, .flag = value.number};
		else
			add_value(data, field_name(field), value);
	}
	for (size_t i = 0; i < histogram_trace_fields(histogram); i++) {
		const struct profile *profile = histogram->profile;
		const char *text =
			row ? trace_keys_value(profile->traces, (uint32_t)row->tally->trace, i)
			    : NULL;

		add_value(data,
			  member_for(profile, "field", profile->options->trace_fields.items[i]),
			  (struct value){text ? VALUE_TEXT : VALUE_UNKNOWN, .text = text});
	}
	add_weights(data, histogram->profile, histogram->options.event, row ?: &(struct row){0},
		    histogram->options.inclusive);
	add_other_events(data, histogram, row);
}

void data_of_node(const struct report *report, const struct report_section *section, uint32_t index,
		  struct data *data)
{
	const struct profile *profile = report->profile;
	const struct call_node *node = call_tree_node(section->tree, index);
	const struct symbol_info *symbol =
		call_node_is_code(node) ? symbolizer_symbol(profile->symbolizer, node->symbol)
					: NULL;
	bool has_address = symbol && symbol->has_address && node->kind == NODE_FUNCTION;
	/* Bottom up, a row stands for the samples in its first function that came this way. */
	bool is_bottom_up = report->options.view == VIEW_CALLEES;
	struct row weights = {.samples = is_bottom_up ? node->samples : node->self_samples,
			      .weight = is_bottom_up ? node->weight : node->self_weight,
			      .inclusive = node->weight};

	data->count = 0;
	add_value(data, field_name(FIELD_SYMBOL), (struct value){VALUE_TEXT, .text = node->name});
	add_value(data, field_name(FIELD_SYMBOL_ADDRESS),
		  has_address ? (struct value){VALUE_ADDRESS, .number = symbol->address}
			      : (struct value){0});
	for (enum field field = FIELD_MODULE; field <= FIELD_BUILD_ID; field++)
		add_value(data, field_name(field),
			  symbol ? module_value(profile->recording, symbol->module, field)
				 : (struct value){0});
	data->items[data->count++] =
		(struct datum){"inlined", DATUM_FLAG, .flag = node->kind == NODE_INLINED};
	add_number(data, "depth", node->depth - 1);
	add_weights(data, profile, section->event, &weights, true);
}
