#include "profile/count_series.h"

#include <math.h>

/* Welford's update, which keeps its precision on large counts. Returns the added squared error. */
static double add_to_mean(double *mean, double value, unsigned runs)
{
	double before = value - *mean;

	*mean += before / runs;
	return before * (value - *mean);
}

static uint64_t mean_of(uint64_t mean, uint64_t value, unsigned runs)
{
	return value > mean ? mean + (value - mean) / runs : mean - (mean - value) / runs;
}

static void add_count(struct count *sum, const struct count *count)
{
	if (!count_has_value(count))
		return;
	sum->status = count_has_value(sum) ? MAX(sum->status, count->status) : count->status;
	sum->reason = NULL;
	sum->runs++;
	sum->squared_error += add_to_mean(&sum->mean, count->mean, sum->runs);
	sum->value = (uint64_t)round(sum->mean);
	sum->enabled_ns = mean_of(sum->enabled_ns, count->enabled_ns, sum->runs);
	sum->running_ns = mean_of(sum->running_ns, count->running_ns, sum->runs);
}

struct error *count_series_add(struct count_series *series, struct counts *counts,
			       const struct capture_outcome *outcome)
{
	if (series->runs && counts->rows.count != series->counts.rows.count)
		return error_new("the online CPUs changed between runs; run the series again");
	series->runs++;
	series->elapsed_squared_error +=
		add_to_mean(&series->elapsed_ns, (double)counts->duration_ns, series->runs);
	add_to_mean(&series->user_ns, (double)outcome->user_ns, series->runs);
	add_to_mean(&series->system_ns, (double)outcome->system_ns, series->runs);
	series->has_cpu_time |= outcome->has_cpu_time;
	if (series->runs == 1) {
		series->counts = *counts;
		*counts = (struct counts){0};
	}
	for (size_t i = 0; i < counts->rows.count; i++)
		add_count(&series->counts.rows.items[i], &counts->rows.items[i]);
	return NULL;
}

double standard_deviation(double squared_error, unsigned runs)
{
	return runs > 1 ? sqrt(squared_error / (runs - 1)) : NAN;
}

void count_series_free(struct count_series *series)
{
	counts_free(&series->counts);
	*series = (struct count_series){0};
}
