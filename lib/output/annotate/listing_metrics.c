/* A function's metrics, in all and by source line. */
#include "lib/output/text/table.h"
#include "listing.h"
#include "output/metric_cells.h"

#include <inttypes.h>

#include "base/file.h"

#define MOST_LINES 8

static bool is_of_listing(const struct listing *listing, const struct histogram *histogram,
			  const struct row *row)
{
	if (listing->subject.function)
		return row_function(histogram, row) == listing->subject.function;
	return profile_symbol(listing->profile, row->location) ==
	       profile_symbol(listing->profile, listing->subject.location);
}

static void add_rows(struct table *table, const struct listing *listing,
		     const struct annotate_options *options, bool by_line)
{
	unsigned keys = BIT(listing->subject.function ? KEY_FUNCTION : KEY_SYMBOL) |
			(by_line ? BIT(KEY_LINE) : 0);
	AUTO(histogram) *histogram = histogram_create(
		listing->profile,
		&(struct histogram_options){.event = options->event,
					    .keys = keys | sampled_metrics_keys(options->metrics),
					    .all_events = true});
	size_t count = 0;

	array_for_each(row, &histogram->rows) {
		if (!row->samples || !is_of_listing(listing, histogram, row))
			continue;

		struct value file =
			by_line ? row_value(histogram, row, FIELD_FILE) : (struct value){0};

		if ((by_line && file.kind == VALUE_UNKNOWN) ||
		    (count++ >= MOST_LINES && !options->full))
			continue;
		table_add(table, STYLE_PLAIN, "%.1f%%",
			  100 * (double)row->weight / (double)MAX(listing->subject.weight, 1));
		add_metric_cells(table, options->metrics, row);
		table_add(table, STYLE_PLAIN, "%s",
			  sampled_metrics_keys(options->metrics)
				  ? tally_core_type(listing->profile, row->tally) ?: ""
				  : "");
		if (by_line)
			table_add(table, STYLE_PLAIN, "%s:%" PRIu64, path_base_name(file.text),
				  row_value(histogram, row, FIELD_LINE).number);
		else
			table_add(table, STYLE_HEADING, "(all)");
	}
}

void listing_print_metrics(const struct listing *listing, const struct listing_printer *printer)
{
	const struct sampled_metrics *metrics = printer->options->metrics;
	AUTO_TABLE struct table table = {0};

	table_add_column(&table, (struct column){"Share", .aligns_right = true});
	add_metric_columns(&table, metrics);
	table_add_column(&table,
			 (struct column){"Core type", false, SHORTEN_START, .comfortable = 12});
	table_add_column(&table, (struct column){"Line", false, SHORTEN_START, .comfortable = 16});
	add_rows(&table, listing, printer->options, false);
	add_rows(&table, listing, printer->options, true);
	fputc('\n', printer->terminal->out);
	table_print(&table, printer->terminal);
	print_metric_legend(printer->terminal, metrics->columns.items, metrics->columns.count);
}
