/* The overview's table of functions, with the line and the callers that explain each. */
#include <inttypes.h>

#include "base/file.h"
#include "profile/function_details.h"
#include "profile/quality.h"
#include "report_text.h"

#define WIDE_SCREEN 100
#define LEAST_CALLER_PERCENT 5

struct function_printer {
	struct table table;
	const struct histogram *histogram;
	struct module_labels labels;
	size_t callers_width;
	bool has_totals, has_modules, lacks_lines;
};

static bool has_several_modules(const struct histogram *histogram, size_t count,
				bool among_namesakes)
{
	struct map modules = {0};
	bool differ = false;

	for (size_t i = 0; i < count && !differ; i++) {
		const struct source_function *function =
			row_function(histogram, &histogram->rows.items[i]);
		uint64_t key = among_namesakes ? (uintptr_t)function->label : 0;

		differ = map_get(&modules, key) && map_get(&modules, key) != function->module + 1;
		map_set(&modules, key, function->module + 1);
	}
	map_free(&modules, NULL);
	return differ;
}

static bool most_lack_lines(const struct histogram *histogram, size_t count)
{
	size_t lacking = 0;

	for (size_t i = 0; i < count; i++) {
		const struct source_frame *frame;

		symbolizer_frames(histogram->profile->symbolizer, histogram->rows.items[i].location,
				  true, &frame);
		lacking += !frame->file;
	}
	return 2 * lacking > count;
}

static void add_columns(struct function_printer *printer, size_t count)
{
	const struct histogram *histogram = printer->histogram;
	struct table *table = &printer->table;
	const char *title = count == histogram->rows.count
				    ? "Function"
				    : arena_printf(&table->arena, "Function (%zu of %s)", count,
						   format_count(histogram->rows.count).text);

	table_add_column(table, (struct column){"Self", .aligns_right = true});
	table_add_column(table, (struct column){KEPT_TITLE, .aligns_right = true});
	table_add_column(table, (struct column){"Total", .aligns_right = true});
	array_for_each(share, &histogram->core_types)
		table_add_column(table, (struct column){share->name, true, .drop_rank = 2});
	table_add_column(table, (struct column){title, false, SHORTEN_LABEL, .comfortable = 24});
	table_add_column(table, (struct column){"Module", false, SHORTEN_END, .comfortable = 10});
	table_add_column(table, (struct column){"Hottest line", false, SHORTEN_START,
						.comfortable = printer->lacks_lines ? 24 : 12,
						.drop_rank = printer->lacks_lines ? 2 : 0});
	table_add_column(table, (struct column){"Called from", false, SHORTEN_LABEL,
						.comfortable = 12, .drop_rank = 1});
}

static void add_callers(struct function_printer *printer, const struct function_details *details,
			uint64_t weight)
{
	AUTO_BUFFER struct buffer others = {0};
	struct table *table = &printer->table;

	if (!details->callers.count) {
		table_add_empty(table);
		return;
	}

	struct cell *cell =
		table_add(table, STYLE_PLAIN, "%s", details->callers.items->function->label);

	array_for_each(caller, &details->callers) {
		double percent = 100 * (double)caller->weight / (double)MAX(weight, 1);
		bool is_first = caller == details->callers.items;
		AUTO_FREE char *name = text_escape(caller->function->label);
		AUTO_FREE char *more = must_asprintf("%s%s %.0f%%", is_first ? "" : ", ",
						     is_first ? "" : name, percent);

		if (percent >= 99.5 ||
		    (!is_first && (percent < LEAST_CALLER_PERCENT ||
				   text_width(cell->text) + others.size + text_width(more) >
					   printer->callers_width)))
			break;
		buffer_printf(&others, "%s", more);
		if (is_first)
			cell->short_suffix = arena_printf(&table->arena, "%s", more);
	}

	AUTO_FREE char *first = shorten(
		cell->text, printer->callers_width - MIN(others.size, printer->callers_width),
		SHORTEN_LABEL);

	cell->text = arena_printf(&table->arena, "%s", first);
	cell->suffix = arena_printf(&table->arena, "%s", buffer_text(&others));
}

static void add_row(struct function_printer *printer, const struct row *row)
{
	const struct histogram *histogram = printer->histogram;
	const struct profile *profile = histogram->profile;
	uint32_t event = histogram->options.event;
	const struct source_function *function = row_function(histogram, row);
	const char *module = printer->labels.by_module[function->module];
	struct function_details details = function_details_of(profile, event, function);
	double self = profile_percent(profile, event, row->weight);
	struct table *table = &printer->table;

	table_add(table, style_of_percent(self), "%.1f%%", self);
	add_kept_share(table, profile, event, row->weight);
	if (printer->has_totals)
		table_add(table, STYLE_PLAIN, "%.1f%%",
			  profile_percent(profile, event, row->inclusive));
	else
		table_add_empty(table);
	for (size_t i = 0; i < histogram->core_types.count; i++)
		table_add(table, STYLE_PLAIN, "%.1f%%",
			  profile_percent(profile, event,
					  row->core_weights ? row->core_weights[i] : 0));
	table_add(table, STYLE_PLAIN, "%s", function->label)->suffix =
		function->is_inlined ? INLINED_MARK : "";
	table_add(table, STYLE_PLAIN, "%s", printer->has_modules ? module : "");
	if (details.lines.count)
		table_add(table, STYLE_PLAIN, "%s:%" PRIu32,
			  path_base_name(details.lines.items->file), details.lines.items->line);
	else if (function->is_named && !printer->has_modules)
		table_add(table, STYLE_FAINT, "in %s", module);
	else
		table_add_empty(table);
	add_callers(printer, &details, row->weight);
	function_details_free(&details);
}

void print_functions(const struct terminal *terminal, const struct histogram *histogram,
		     size_t count)
{
	struct stack_quality stacks =
		quality_of_stacks(histogram->profile, histogram->options.event);
	struct function_printer printer = {
		.histogram = histogram,
		.labels = module_labels_create(histogram->profile),
		.callers_width = terminal->is_terminal	 ? terminal->width * 3 / 10
				 : terminal->table_width ? terminal->table_width * 3 / 10
							 : SIZE_MAX,
		.has_totals = stacks.complete || stacks.truncated,
		.lacks_lines = most_lack_lines(histogram, count),
	};

	printer.has_modules = printer.lacks_lines ||
			      has_several_modules(histogram, count, terminal->width < WIDE_SCREEN);
	add_columns(&printer, count);
	for (size_t i = 0; i < count; i++)
		add_row(&printer, &histogram->rows.items[i]);
	table_print(&printer.table, terminal);
	table_free(&printer.table);
	module_labels_free(&printer.labels);
}
