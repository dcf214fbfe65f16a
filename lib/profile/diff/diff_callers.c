/* Tells work that grew from work that only moved: the first shows in the callers too. */
#include <math.h>

#include "diff_tables.h"

/* Stands for all samples, where a stack has no caller that both sides have. */
#define NO_CALLER UINT32_MAX

struct caller_table {
	const struct diff_tables *tables;
	struct accumulator *inclusive; /* by row */
};

static const struct call *call_at(const struct diff_tables *tables, uint32_t call)
{
	return intern_item(&tables->calls, call - FIRST_CALL);
}

static uint32_t row_of(const struct diff_tables *tables, uint32_t call)
{
	return tables->measurements.items[call_at(tables, call)->measurement].row;
}

struct caller_table *caller_table_create(const struct diff_tables *tables)
{
	struct caller_table *table = NEW(struct caller_table);
	AUTO_FREE size_t *last_seen = must_calloc(tables->row_count + 1, sizeof(*last_seen));

	table->tables = tables;
	table->inclusive = must_calloc(tables->row_count + 1, sizeof(*table->inclusive));
	for (size_t i = 0; i < tables->sampled.count; i++) {
		const struct sampled_call *sampled = &tables->sampled.items[i];

		for (uint32_t call = sampled->call; call >= FIRST_CALL;
		     call = call_at(tables, call)->caller) {
			uint32_t row = row_of(tables, call);

			if (last_seen[row] != i + 1)
				accumulate(&table->inclusive[row], tables, &sampled->own);
			last_seen[row] = i + 1;
		}
	}
	return table;
}

/* The nearest call by another symbol that both sides have, or else how the chain ends. */
static uint32_t common_caller(const struct caller_table *table, uint32_t call)
{
	uint32_t callee = row_of(table->tables, call);

	for (; call >= FIRST_CALL; call = call_at(table->tables, call)->caller) {
		uint32_t row = row_of(table->tables, call);
		const struct series *series = table->inclusive[row].series;

		if (row != callee && series[SIDE_OLD].sum > 0 && series[SIDE_NEW].sum > 0)
			break;
	}
	return call;
}

/* A symbol's own weight under one caller. */
struct share {
	uint32_t caller;
	/* The key ends here. */
	struct accumulator weight;
};

static void add_share(struct attribution *sum, double grown, const struct change *caller)
{
	double shared = fmin(grown, change_delta(caller));

	/* A fall within the noise counts, or the noise of many callers would add up to a rise. */
	if (grown <= 0 || shared < -ERRORS_TO_SEE * caller->error)
		return;
	sum->growth += shared;
	sum->error = hypot(sum->error, caller->error);
}

struct attribution caller_table_attribute(const struct caller_table *table, uint32_t event,
					  uint32_t row)
{
	const struct diff_tables *tables = table->tables;
	const struct event_series *series = &tables->events.items[event];
	struct intern_table shares = INTERN_TABLE(sizeof(uint32_t), sizeof(struct share));
	struct accumulator unknown = {0};
	struct attribution attribution = {0};

	array_for_each(sampled, &tables->sampled) {
		if (row_of(tables, sampled->call) != row)
			continue;
		uint32_t call = common_caller(table, sampled->call);
		uint32_t id = intern(
			&shares, &(uint32_t){call < FIRST_CALL ? NO_CALLER : row_of(tables, call)});

		accumulate(&((struct share *)intern_item(&shares, id))->weight, tables,
			   &sampled->own);
		if (call == CALLERS_UNKNOWN)
			accumulate(&unknown, tables, &sampled->own);
	}
	for (uint32_t id = 0; id < shares.count; id++) {
		const struct share *share = intern_item(&shares, id);
		struct change own = accumulated_change(&share->weight, series);
		struct change caller =
			share->caller == NO_CALLER
				? change_between(series->total)
				: accumulated_change(&table->inclusive[share->caller], series);

		add_share(&attribution, change_delta(&own), &caller);
	}
	intern_free(&shares);

	struct change without_callers = accumulated_change(&unknown, series);

	attribution.without_callers = change_delta(&without_callers);
	return attribution;
}

void caller_table_destroy(struct caller_table *table)
{
	free(table->inclusive);
	free(table);
}
