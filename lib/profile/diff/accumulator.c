#include "diff_tables.h"

void accumulate(struct accumulator *sum, const struct diff_tables *tables,
		const struct portion *portion)
{
	const struct diff_run *run = &tables->runs.items[portion->run];
	struct series *series = &sum->series[run->side];
	double before = sum->last_run == portion->run ? sum->in_last_run : 0;
	double after = before + portion->weight * run->scale;

	sum->last_run = portion->run;
	sum->in_last_run = after;
	series->sum += after - before;
	series->sum_of_squares += after * after - before * before;
	series->sampling_variance += portion->weight_squares * run->scale * run->scale;
	series->wait_squares += portion->wait_squares * run->scale * run->scale;
}

struct change accumulated_change(const struct accumulator *sum, const struct event_series *event)
{
	struct series series[SIDE_COUNT];

	for (enum side side = 0; side < SIDE_COUNT; side++) {
		series[side] = sum->series[side];
		series[side].runs = event->total[side].runs;
		series[side].period = event->total[side].period;
		series[side].unseen = event->total[side].unseen;
	}
	return change_between(series);
}
