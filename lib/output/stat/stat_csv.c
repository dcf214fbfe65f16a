/* `stat` as CSV, and in perf's separated columns. */
#include "output/stat.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "output/csv.h"

/* Which of the last two columns there are. Every interval has the same. */
struct optional_columns {
	bool core_type, reason;
};

static struct optional_columns find_columns(const struct stat_report *report)
{
	struct optional_columns columns = {.reason = report->is_interval};

	array_for_each(count, &report->series->counts.rows) {
		columns.core_type |= count->core_type != NULL;
		columns.reason |= count->reason != NULL;
	}
	columns.core_type |= report->metrics->all.count && report->series->counts.cores.count > 1;
	columns.reason |= report->metrics->all.count > 0;
	return columns;
}

static void put_header(struct csv *csv, const struct stat_report *report,
		       struct optional_columns columns)
{
	enum count_split split = report->series->counts.split;

	fprintf(csv->out, "%sname,scope,count,unit,status,enabled_ns,running_ns%s%s%s%s%s",
		report->is_interval ? "time_ns," : "", report->is_repeated ? ",stddev,runs" : "",
		split == SPLIT_BY_CPU ? ",cpu" : "", split == SPLIT_BY_THREAD ? ",tid,comm" : "",
		columns.core_type ? ",core_type" : "", columns.reason ? ",reason" : "");
	csv_end_row(csv);
}

static void put_values(struct csv *csv, const struct count *count, bool is_repeated)
{
	if (!count_has_value(count))
		csv_text(csv, NULL);
	else if (!count_is_whole(count))
		csv_number(csv, "%.*f", count->unit ? 6 : 3, count->mean);
	else
		csv_number(csv, "%" PRIu64, count->value);
	csv_text(csv, count_unit(count));
	csv_text(csv, count_status_name(count->status));
	csv_number(csv, "%" PRIu64, count->enabled_ns);
	csv_number(csv, "%" PRIu64, count->running_ns);
	if (!is_repeated)
		return;
	if (count->runs > 1)
		csv_number(csv, "%.3f", standard_deviation(count->squared_error, count->runs));
	else
		csv_text(csv, NULL);
	csv_number(csv, "%u", count->runs);
}

static void put_start(struct csv *csv, const struct stat_report *report, const char *name,
		      const struct count *count)
{
	if (report->is_interval)
		csv_number(csv, "%" PRIu64, report->time_ns);
	csv_text(csv, name);
	csv_text(csv, event_scope_name(count->scope));
}

static void put_end(struct csv *csv, const struct stat_report *report,
		    struct optional_columns columns, const struct count *count)
{
	enum count_split split = report->series->counts.split;

	if (split != SPLIT_NONE)
		csv_number(csv, "%" PRIu32, split == SPLIT_BY_CPU ? count->cpu : count->tid);
	if (split == SPLIT_BY_THREAD)
		csv_text(csv, count->comm);
	if (columns.core_type)
		csv_text(csv, count->core_type);
	if (columns.reason)
		csv_text(csv, count->reason);
	csv_end_row(csv);
}

static void put_metric(struct csv *csv, const struct stat_report *report,
		       struct optional_columns columns, const struct metric_result *result)
{
	struct count place = *result->lead;

	put_start(csv, report, result->metric.kind->name, &place);
	if (result->withheld)
		csv_text(csv, NULL);
	else
		csv_number(csv, "%.6f", result->value);
	csv_text(csv, metric_unit_name(result->metric.kind->unit));
	csv_text(csv, result->withheld ? "withheld" : "metric");
	for (int column = 0; column < (report->is_repeated ? 4 : 2); column++)
		csv_text(csv, NULL);
	place.core_type = result->core ? result->core->pmu : NULL;
	place.reason = result->withheld;
	put_end(csv, report, columns, &place);
}

void stat_print_csv(FILE *out, const struct stat_report *report)
{
	struct optional_columns columns = find_columns(report);
	struct csv csv = {.out = out};

	if (report->is_first)
		put_header(&csv, report, columns);
	array_for_each(count, &report->series->counts.rows) {
		put_start(&csv, report, count->name, count);
		put_values(&csv, count, report->is_repeated);
		put_end(&csv, report, columns, count);
	}
	array_for_each(result, &report->metrics->all)
		put_metric(&csv, report, columns, result);
}

/* These columns have no quoting, so a separator within a name is escaped. */
static void put_name(FILE *out, const char *name, const char *separator)
{
	AUTO_FREE char *escaped = text_escape(name);

	for (const char *at = escaped; *at; at++)
		if (text_starts_with(at, separator))
			fprintf(out, "\\x%02x", (unsigned char)*at);
		else
			fputc(*at, out);
}

static void put_separated_place(FILE *out, const struct stat_report *report,
				const struct count *count, const char *separator)
{
	enum count_split split = report->series->counts.split;

	if (report->is_interval)
		fprintf(out, "%6" PRIu64 ".%09" PRIu64 "%s", report->time_ns / NS_PER_S,
			report->time_ns % NS_PER_S, separator);
	if (split == SPLIT_BY_CPU)
		fprintf(out, "CPU%" PRIu32 "%s", count->cpu, separator);
	if (split == SPLIT_BY_THREAD) {
		put_name(out, count->comm ? count->comm : "", separator);
		fprintf(out, "-%" PRIu32 "%s", count->tid, separator);
	}
}

static void put_separated_count(FILE *out, const struct count *count, const char *separator)
{
	if (!count_has_value(count))
		fputs(count->status == COUNT_NOT_SUPPORTED ? "<not supported>" : "<not counted>",
		      out);
	else if (count->counts_ns)
		fprintf(out, "%.2f", count->mean / (double)NS_PER_MS);
	else if (count->unit)
		fprintf(out, "%.2f", count->mean);
	else
		fprintf(out, "%" PRIu64, count->value);
	fputs(separator, out);
	put_name(out, count->counts_ns ? "msec" : count->unit ?: "", separator);
	fputs(separator, out);
	put_name(out, count->name, separator);
	fprintf(out, "%s%s", count->narrowed ? ":u" : "", separator);
}

/* perf gives the error of the mean, relative to it. */
static double relative_error(const struct count *count)
{
	if (count->runs < 2 || count->mean <= 0)
		return 0;
	return standard_deviation(count->squared_error, count->runs) / sqrt(count->runs) /
	       count->mean;
}

void stat_print_separated(FILE *out, const struct stat_report *report, const char *separator)
{
	array_for_each(count, &report->series->counts.rows) {
		struct metric_result beside;

		if (count->core_type)
			continue;
		put_separated_place(out, report, count, separator);
		put_separated_count(out, count, separator);
		if (report->is_repeated)
			fprintf(out, "%.2f%%%s", 100 * relative_error(count), separator);
		fprintf(out, "%" PRIu64 "%s%.2f%s", count->running_ns, separator,
			100 * count_running_share(count), separator);
		if (stat_metric_beside(report, count, &beside))
			fprintf(out, "%.3f%s%s\n", beside.value, separator,
				beside.metric.kind->label);
		else
			fprintf(out, "%s\n", separator);
	}
	array_for_each(result, &report->metrics->all) {
		put_separated_place(out, report, result->lead, separator);
		for (int column = 0; column < 5 + report->is_repeated; column++)
			fputs(separator, out);
		if (!result->withheld)
			fprintf(out, "%.3f", result->value);
		fprintf(out, "%s%s", separator, result->metric.kind->name);
		if (result->core && report->series->counts.cores.count > 1) {
			fputs(" on ", out);
			put_name(out, result->core->pmu, separator);
		}
		fputc('\n', out);
	}
}
