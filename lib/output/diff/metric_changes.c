#include "output/metric_changes.h"

#include <math.h>

#include "lib/output/text/table.h"
#include "output/csv.h"
#include "output/json.h"
#include "output/metric_cells.h"

#define DECIMALS 4

static size_t shown_rows(const struct metric_diff *diff, uint64_t top)
{
	size_t count = 0;

	array_for_each(row, &diff->rows)
		if (!row->function || top) {
			count++;
			top -= row->function != NULL;
		}
	return count;
}

void metric_changes_print_text(const struct metric_diff *diff, uint64_t top,
			       const struct terminal *terminal)
{
	AUTO_TABLE struct table table = {0};
	bool has_mark = false;

	array_for_each(kind, &diff->columns)
		table_add_column(
			&table,
			(struct column){(*kind)->heading, true,
					.drop_rank = (unsigned)(kind - diff->columns.items)});
	table_add_column(&table,
			 (struct column){"Core type", false, SHORTEN_START, .comfortable = 10});
	table_add_column(&table,
			 (struct column){"Function", false, SHORTEN_NAME, .comfortable = 16});
	for (size_t i = 0, count = shown_rows(diff, top); i < count; i++) {
		const struct metric_diff_row *row = &diff->rows.items[i];

		array_for_each(kind, &diff->columns) {
			struct metric_change change = metric_diff_change(row, *kind);
			bool is_marked = metric_change_is_significant(&change);

			table_add(&table, is_marked ? STYLE_HEADING : STYLE_PLAIN, "%s > %s%s",
				  format_metric(*kind, change.sides[SIDE_OLD].value).text,
				  format_metric(*kind, change.sides[SIDE_NEW].value).text,
				  is_marked ? "*" : " ");
			has_mark |= is_marked;
		}
		table_add(&table, STYLE_PLAIN, "%s", row->core_type ?: "");
		table_add(&table, row->function ? STYLE_PLAIN : STYLE_HEADING, "%s",
			  row->function ?: "(all)");
	}
	terminal_paragraph(terminal, STYLE_HEADING, "Metrics, old > new");
	terminal_warnings(terminal, &diff->warnings, UINT32_MAX);
	fputc('\n', terminal->out);
	table_print(&table, terminal);
	fputc('\n', terminal->out);
	print_metric_legend(terminal, diff->columns.items, diff->columns.count);
	if (has_mark)
		terminal_paragraph(terminal, STYLE_FAINT,
				   "*: more than the noise of sampling explains.");
}

static const char *const figure_names[] = {"old", "new", "delta", "error"};

static double figure_of(const struct metric_change *change, size_t index)
{
	const struct estimate *old = &change->sides[SIDE_OLD], *new = &change->sides[SIDE_NEW];

	return (double[]){old->value, new->value, new->value - old->value,
			  hypot(old->error, new->error)}[index];
}

static void write_row(struct json *json, const struct metric_diff_row *row,
		      const struct metric_change *change)
{
	json_begin_object(json, NULL);
	json_string(json, "function", row->function);
	json_string(json, "module", row->module);
	if (row->core_type)
		json_string(json, "core_type", row->core_type);
	for (size_t i = 0; i < COUNT_OF(figure_names); i++)
		json_number(json, figure_names[i], figure_of(change, i), DECIMALS);
	json_bool(json, "significant", metric_change_is_significant(change));
	json_end_object(json);
}

void metric_changes_write_json(const struct metric_diff *diff, uint64_t top, FILE *out)
{
	struct json json = {.out = out, .indented_depth = 4};

	json_begin_object(&json, NULL);
	json_unsigned(&json, "schema", 1);
	json_warnings(&json, &diff->warnings);
	json_begin_array(&json, "metrics");
	array_for_each(kind, &diff->columns) {
		json_begin_object(&json, NULL);
		json_string(&json, "name", (*kind)->name);
		json_string(&json, "unit", metric_unit_name((*kind)->unit));
		json_begin_array(&json, "rows");
		for (size_t i = 0, count = shown_rows(diff, top); i < count; i++) {
			struct metric_change change =
				metric_diff_change(&diff->rows.items[i], *kind);

			write_row(&json, &diff->rows.items[i], &change);
		}
		json_end_array(&json);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}

static void write_csv_row(struct csv *csv, const struct metric_diff_row *row,
			  struct metric_change change)
{
	csv_text(csv, change.kind->name);
	csv_text(csv, row->function);
	csv_text(csv, row->module);
	csv_text(csv, row->core_type);
	for (size_t i = 0; i < COUNT_OF(figure_names); i++) {
		if (isnan(figure_of(&change, i)))
			csv_text(csv, NULL);
		else
			csv_number(csv, "%.*f", DECIMALS, figure_of(&change, i));
	}
	csv_text(csv, metric_change_is_significant(&change) ? "true" : "false");
	csv_end_row(csv);
}

void metric_changes_write_csv(const struct metric_diff *diff, uint64_t top, FILE *out)
{
	struct csv csv = {.out = out};

	fputs("metric,function,module,core_type,old,new,delta,error,significant", out);
	csv_end_row(&csv);
	array_for_each(kind, &diff->columns)
		for (size_t i = 0, count = shown_rows(diff, top); i < count; i++)
			write_csv_row(&csv, &diff->rows.items[i],
				      metric_diff_change(&diff->rows.items[i], *kind));
}
