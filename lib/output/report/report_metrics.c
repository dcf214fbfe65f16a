/* The columns of a table that depend on the recording: other events, metrics, tracepoints' fields.
 */
#include <math.h>

#include "base/buffer.h"
#include "output/metric_cells.h"
#include "report_text.h"

static bool is_beside(const struct histogram *histogram, uint32_t event)
{
	return histogram->options.side_by_side && event != histogram->options.event &&
	       histogram->profile->totals.items[event].selected;
}

void add_side_columns(struct table *table, const struct histogram *histogram)
{
	for (uint32_t event = 0; event < histogram->profile->totals.count; event++)
		if (is_beside(histogram, event))
			table_add_column(
				table,
				(struct column){
					histogram->profile->recording->events.items[event].name,
					true, SHORTEN_END, .comfortable = 12});
	if (histogram->options.metrics)
		add_metric_columns(table, histogram->options.metrics);
	for (size_t i = 0; i < histogram_trace_fields(histogram); i++)
		table_add_column(table,
				 (struct column){histogram->profile->options->trace_fields.items[i],
						 false, SHORTEN_END, .comfortable = 24});
}

void add_side_cells(struct table *table, const struct histogram *histogram, const struct row *row)
{
	for (uint32_t event = 0; event < histogram->profile->totals.count; event++) {
		if (!is_beside(histogram, event))
			continue;

		double percent =
			profile_percent(histogram->profile, event, row->by_event[event].weight);

		table_add(table, style_of_percent(percent), "%.2f%%", percent);
	}
	if (histogram->options.metrics)
		add_metric_cells(table, histogram->options.metrics, row);
	for (size_t i = 0; i < histogram_trace_fields(histogram); i++)
		table_add(
			table, STYLE_PLAIN, "%s",
			trace_keys_value(histogram->profile->traces, (uint32_t)row->tally->trace, i)
				?: "-");
}

void print_whole_metrics(const struct terminal *terminal, const struct sampled_metrics *metrics)
{
	array_for_each(core, &metrics->cores) {
		AUTO_BUFFER struct buffer text = {0};

		array_for_each(metric, &(*core)->set.metrics)
			buffer_printf(
				&text, "%s%s %s", text.size ? ", " : "", metric->kind->heading,
				format_metric(metric->kind,
					      sampled_core_estimate(metrics, *core, metric->kind,
								    (*core)->whole)
						      .value)
					.text);
		if (text.size)
			terminal_paragraph(terminal, STYLE_PLAIN, "In all%s%s: %s",
					   (*core)->type ? " on " : "", (*core)->type ?: "",
					   buffer_text(&text));
	}
	array_for_each(note, &metrics->notes)
		terminal_paragraph(terminal, STYLE_WARNING, "%s", *note);
}
