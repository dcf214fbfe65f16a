#include "output/stat.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"
#include "stat_metrics.h"

static char *row_title(const struct count *count)
{
	if (count->core_type)
		return must_asprintf("  on %s", count->core_type);
	return must_asprintf("%s%s", count->name,
			     count->narrowed && count_has_value(count) && !count->counts_ns ? ":u"
											    : "");
}

static size_t title_width(const struct counts *counts)
{
	size_t width = 0;

	array_for_each(count, &counts->rows) {
		AUTO_FREE char *title = row_title(count);

		width = MAX(width, text_width(title));
	}
	return width;
}

static void pad(FILE *out, size_t used, size_t width)
{
	fprintf(out, "%*s", (int)(width - MIN(used, width)), "");
}

static void print_value(FILE *out, const struct count *count)
{
	AUTO_FREE char *unit = text_escape(count_unit(count));

	if (!count_has_value(count))
		fprintf(out, "%*s     ", VALUE_WIDTH, count_status_name(count->status));
	else if (count->counts_ns)
		fprintf(out, "%*.2f ms  ", VALUE_WIDTH, count->mean / (double)NS_PER_MS);
	else if (count->unit)
		fprintf(out, "%*.2f %-3s ", VALUE_WIDTH, count->mean, unit);
	else
		fprintf(out, "%*s     ", VALUE_WIDTH, format_count(count->value).text);
}

static void put_spread(struct buffer *notes, double mean, double squared_error, unsigned runs)
{
	if (runs > 1)
		buffer_printf(notes, "  +-%5.2f%%",
			      mean > 0 ? 100 * standard_deviation(squared_error, runs) / mean : 0);
}

static void print_row(FILE *out, const struct stat_report *report, const struct count *count,
		      size_t width)
{
	AUTO_FREE char *title = row_title(count);
	AUTO_BUFFER struct buffer notes = {0};
	struct metric_result beside;

	put_spread(&notes, count->mean, count->squared_error, count->runs);
	if (stat_metric_beside(report, count, &beside))
		buffer_printf(&notes, "  %.2f%s%s", beside.value,
			      *beside.metric.kind->label == '%' ? "" : " ",
			      beside.metric.kind->label);
	if (count->status == COUNT_SCALED && !count->enabled_ns)
		buffer_printf(&notes, "  (scaled)");
	else if (count->status == COUNT_SCALED)
		buffer_printf(&notes, "  (scaled from %.0f%% of the time)",
			      100 * count_running_share(count));
	stat_print_place(out, report, count);
	print_value(out, count);
	text_print(out, title);
	pad(out, text_width(title), notes.size ? width : 0);
	fprintf(out, "%s\n", buffer_text(&notes));
}

static void print_time(FILE *out, double ns, const char *label, const char *notes)
{
	fprintf(out, "%*.6f s   %s%s\n", VALUE_WIDTH, ns / (double)NS_PER_S, label, notes);
}

static void print_times(FILE *out, const struct count_series *series)
{
	AUTO_BUFFER struct buffer spread = {0};

	put_spread(&spread, series->elapsed_ns, series->elapsed_squared_error, series->runs);
	fputc('\n', out);
	print_time(out, series->elapsed_ns, "elapsed", buffer_text(&spread));
	if (!series->has_cpu_time)
		return;
	print_time(out, series->user_ns, "user", "");
	print_time(out, series->system_ns, "system", "");
}

/* Each reason once, after the events that it applies to. */
static void print_reasons(FILE *out, const struct counts *counts)
{
	struct map printed = {0};

	array_for_each(first, &counts->rows) {
		AUTO_BUFFER struct buffer line = {0};

		if (!first->reason || map_get(&printed, (uintptr_t)first->reason))
			continue;
		map_set(&printed, (uintptr_t)first->reason, 1);
		array_for_each(count, &counts->rows)
			if (count->reason == first->reason && !count->core_type &&
			    count->cpu == first->cpu && count->tid == first->tid)
				buffer_printf(&line, "%s%s", line.size ? ", " : "", count->name);
		buffer_printf(&line, "%s: %s", line.size ? "" : first->name, first->reason);
		fputs(printed.count == 1 ? "\n" : "", out);
		text_print(out, buffer_text(&line));
		fputc('\n', out);
	}
	map_free(&printed, NULL);
}

void stat_print_text(FILE *out, const struct stat_report *report)
{
	const struct count_series *series = report->series;
	size_t width = title_width(&series->counts);

	if (report->is_first) {
		fputs("Counts for ", out);
		text_print(out, report->command);
		if (series->runs > 1)
			fprintf(out, ", mean and standard deviation of %u runs", series->runs);
		fputs("\n\n", out);
	}
	array_for_each(count, &series->counts.rows)
		print_row(out, report, count, width);
	if (!report->is_interval && series->elapsed_ns > 0)
		print_times(out, series);
	if (report->exit_status != NO_EXIT_STATUS)
		print_reasons(out, &series->counts);
	stat_print_metrics(out, report);
}
