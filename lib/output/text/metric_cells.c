#include "output/metric_cells.h"

#include <math.h>

#include "base/buffer.h"
#include "table.h"

struct short_text format_metric(const struct metric_kind *kind, double value)
{
	struct short_text text = {"-"};

	if (kind->unit == UNIT_PERCENT && !isnan(value))
		snprintf(text.text, sizeof(text.text), "%.1f%%", value);
	else if (!isnan(value))
		snprintf(text.text, sizeof(text.text), "%.*f", value < 100 ? 2 : 0, value);
	return text;
}

void add_metric_columns(struct table *table, const struct sampled_metrics *metrics)
{
	array_for_each(kind, &metrics->columns)
		table_add_column(table, (struct column){(*kind)->heading, .aligns_right = true});
}

void add_metric_cells(struct table *table, const struct sampled_metrics *metrics,
		      const struct row *row)
{
	array_for_each(kind, &metrics->columns) {
		double value = sampled_row_estimate(metrics, *kind, row).value;

		table_add(table, isnan(value) ? STYLE_FAINT : STYLE_PLAIN, "%s",
			  format_metric(*kind, value).text);
	}
}

void print_metric_legend(const struct terminal *terminal, const struct metric_kind *const *kinds,
			 size_t count)
{
	AUTO_BUFFER struct buffer text = {0};

	for (size_t i = 0; i < count; i++)
		buffer_printf(&text, "%s: %s. ", kinds[i]->heading, kinds[i]->label);
	terminal_paragraph(terminal, STYLE_FAINT, "%s-: too few samples.", buffer_text(&text));
}
