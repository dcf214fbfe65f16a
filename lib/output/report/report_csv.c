#include <inttypes.h>

#include "base/buffer.h"
#include "output/csv.h"
#include "output/report.h"
#include "report_data.h"

static void write_list(struct csv *csv, const struct string_list *names)
{
	AUTO_BUFFER struct buffer text = {0};

	array_for_each(name, names)
		buffer_printf(&text, "%s%s", text.size ? "; " : "", *name);
	csv_text(csv, buffer_text(&text));
}

static void write_datum(struct csv *csv, const struct datum *datum)
{
	const struct value *value = &datum->value;

	if (datum->kind == DATUM_PERCENT)
		csv_number(csv, "%.*f", PERCENT_DECIMALS, datum->percent);
	else if (datum->kind == DATUM_FLAG)
		csv_text(csv, datum->flag ? "true" : "false");
	else if (value->kind == VALUE_NUMBER)
		csv_number(csv, "%" PRIu64, value->number);
	else if (value->kind == VALUE_ADDRESS)
		csv_number(csv, "0x%" PRIx64, value->number);
	else if (value->kind == VALUE_LIST)
		write_list(csv, value->list);
	else
		csv_text(csv, value->kind == VALUE_TEXT ? value->text : NULL);
}

static void write_row(struct csv *csv, const char *event, const struct data *data)
{
	csv_text(csv, event);
	for (size_t i = 0; i < data->count; i++)
		write_datum(csv, &data->items[i]);
	csv_end_row(csv);
}

static void write_header(struct csv *csv, const struct report *report)
{
	const struct report_section *section = report->sections.items;
	struct data data = {0};

	if (section && section->tree)
		data_of_node(report, section, 0, &data);
	else if (section)
		data_of_row(section->histogram, NULL, &data);
	csv_text(csv, "event");
	for (size_t i = 0; i < data.count; i++)
		csv_text(csv, data.items[i].name);
	csv_end_row(csv);
}

static void write_section(struct csv *csv, const struct report *report,
			  const struct report_section *section)
{
	const char *event = report->profile->recording->events.items[section->event].name;
	const struct histogram *histogram = section->histogram;
	struct data data;

	if (histogram) {
		for (size_t i = 0, count = report_row_count(report, histogram); i < count; i++) {
			data_of_row(histogram, &histogram->rows.items[i], &data);
			write_row(csv, event, &data);
		}
		return;
	}
	for (uint32_t index = 0; (index = call_tree_next(section->tree, index, true));) {
		data_of_node(report, section, index, &data);
		write_row(csv, event, &data);
	}
}

void report_write_csv(const struct report *report, FILE *out)
{
	struct csv csv = {.out = out};

	report_explain(report, SIZE_MAX);
	write_header(&csv, report);
	array_for_each(section, &report->sections)
		write_section(&csv, report, section);
}
