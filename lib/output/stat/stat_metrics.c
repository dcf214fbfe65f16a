#include "stat_metrics.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"

#define THREAD_NAME_WIDTH 16
#define METRIC_NAME_WIDTH 23
#define LEAST_MISS_CYCLES 20 /* for each thousand instructions */

void stat_print_place(FILE *out, const struct stat_report *report, const struct count *count)
{
	enum count_split split = report->series->counts.split;
	const char *comm = count->comm ? count->comm : "[unknown]";

	if (report->is_interval)
		fprintf(out, "%10.3f s ", (double)report->time_ns / (double)NS_PER_S);
	if (split == SPLIT_BY_CPU)
		fprintf(out, "CPU%-4" PRIu32, count->cpu);
	if (split == SPLIT_BY_THREAD) {
		fprintf(out, "%7" PRIu32 " ", count->tid);
		text_print(out, comm);
		fprintf(out, "%*s",
			(int)(THREAD_NAME_WIDTH - MIN(text_width(comm), THREAD_NAME_WIDTH)), "");
	}
}

/* "Neoverse N2", or else the PMU's name, or NULL. */
static const char *core_title(const struct metric_result *result)
{
	const struct core_table *table = result->core ? result->core->kind.table : NULL;

	if (table && (table->id || !table->common))
		return table->title;
	return result->core ? result->core->pmu : NULL;
}

static void print_heading(FILE *out, const struct metric_result *result)
{
	fprintf(out, "\n%s", result->metric.group ?: "metrics");
	if (core_title(result)) {
		fputs(" on ", out);
		text_print(out, core_title(result));
	}
	fputc('\n', out);
}

static void print_result(FILE *out, const struct stat_report *report,
			 const struct metric_result *result)
{
	const struct metric_kind *kind = result->metric.kind;
	bool is_percent = kind->unit == UNIT_PERCENT;

	stat_print_place(out, report, result->lead);
	if (result->withheld)
		fprintf(out, "%*s     %-*s %s\n", VALUE_WIDTH, "withheld", METRIC_NAME_WIDTH,
			kind->name, result->withheld);
	else
		fprintf(out, "%*.*f %-3s %-*s %s\n", VALUE_WIDTH, is_percent ? 1 : 2, result->value,
			is_percent ? "%" : "", METRIC_NAME_WIDTH, kind->name,
			kind->label + (is_percent ? strlen("% ") : 0));
}

void stat_print_metrics(FILE *out, const struct stat_report *report)
{
	const struct metric_results *results = report->metrics;
	const struct metric_result *last = NULL;

	array_for_each(result, &results->all) {
		if (!report->is_interval && (!last || last->core != result->core ||
					     last->metric.group != result->metric.group))
			print_heading(out, result);
		print_result(out, report, result);
		last = result;
	}
	if (report->exit_status == NO_EXIT_STATUS && report->is_interval)
		return;

	AUTO_FREE char *verdict = report->is_interval ? NULL : stat_verdict(report);
	AUTO_FREE char *next = stat_next_command(report);

	fputs(results->notes.count || verdict ? "\n" : "", out);
	array_for_each(note, &results->notes)
		fprintf(out, "%s\n", *note);
	if (verdict) {
		text_print(out, verdict);
		fputs(next ? "\nNext: " : "", out);
		text_print(out, next ?: "");
		fputc('\n', out);
	}
}

static const struct metric_result *first_with_value(const struct metric_results *results)
{
	array_for_each(result, &results->all)
		if (!result->withheld)
			return result;
	return NULL;
}

/* A cost that could not be worked out might be the largest. */
static bool rivals_are_withheld(const struct metric_results *results,
				const struct metric_result *largest)
{
	array_for_each(result, &results->all)
		if (result->withheld && result->core == largest->core &&
		    result->lead->cpu == largest->lead->cpu &&
		    result->lead->tid == largest->lead->tid &&
		    result->metric.kind->cost.rank >= largest->metric.kind->cost.rank)
			return true;
	return false;
}

static bool is_notable(const struct metric_result *result)
{
	const struct metric_cost *cost = &result->metric.kind->cost;

	return cost->rank && result->value * cost->weight >
				     (cost->rank == COST_OF_MISSES ? LEAST_MISS_CYCLES : 0);
}

char *stat_verdict(const struct stat_report *report)
{
	static const char *const openings[] = {NULL, "The commonest instructions are",
					       "The likeliest large cost is",
					       "The largest cost is"};
	const struct metric_results *results = report->metrics;
	const struct metric_result *result = results->largest_cost ?: first_with_value(results);

	if (!result)
		return results->all.count
			       ? must_strdup("No figure could be given, for the reasons above.")
			       : NULL;

	const struct metric_kind *kind = result->metric.kind;
	bool is_percent = kind->unit == UNIT_PERCENT,
	     names_core = report->series->counts.cores.count > 1 && core_title(result);
	/* The cause says the rest of such a label. */
	int label = kind->cost.rank == COST_OF_CYCLES
			    ? (int)(strchr(kind->label + strlen("% of "), ' ') - kind->label)
			    : INT_MAX;
	AUTO_FREE char *figure = must_asprintf(
		"%.*f%s%.*s%s%s", is_percent ? 1 : 2, result->value, is_percent ? "" : " ", label,
		kind->label, names_core ? " on " : "", names_core ? core_title(result) : "");

	if (!is_notable(result))
		return must_asprintf("No cost stands out; the first figure is %s.", figure);
	return must_asprintf(
		"%s %s: %s%s.", openings[kind->cost.rank], kind->cost.cause, figure,
		rivals_are_withheld(results, result) ? ", of the figures that could be given" : "");
}

char *stat_next_command(const struct stat_report *report)
{
	const struct metric_results *results = report->metrics;
	const struct metric_result *result = results->largest_cost ?: first_with_value(results);

	if (!result)
		return NULL;
	if (is_notable(result))
		return must_asprintf("armprof %s %s", result->metric.kind->cost.next,
				     report->target);
	return must_asprintf("armprof record -M %s %s",
			     result->metric.group ?: result->metric.kind->name, report->target);
}
