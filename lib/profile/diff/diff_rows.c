/* Decides which functions of the runs are the same one, and compares each between the sides. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "diff_tables.h"

#define UNNAMED_CODE "[unnamed]"
#define WHOLE_MODULE "[all]"

struct function_key {
	uint64_t address;
	const char *name;
	uint32_t event, lineage, is_card;
};

struct function_series {
	struct function_key key;
	struct diff_row row;
	bool is_named;
	struct series series[SIDE_COUNT];
	uint32_t last_run;
	double in_last_run;
};

/* How much of a lineage's weight has names, on each side. */
struct naming {
	double named[SIDE_COUNT], all[SIDE_COUNT];
};

struct matcher {
	struct diff_tables *tables;
	struct naming *namings; /* by lineage */
	struct intern_table functions;
};

static void measure_naming(struct matcher *matcher)
{
	array_for_each(measurement, &matcher->tables->measurements) {
		struct naming *naming = &matcher->namings[measurement->lineage];

		naming->all[measurement->side] += measurement->weight;
		if (measurement->is_named)
			naming->named[measurement->side] += measurement->weight;
	}
}

/* Then its named functions would all seem to have come from nothing. */
static bool is_stripped_on_one_side(const struct naming *naming)
{
	for (enum side side = 0; side < SIDE_COUNT; side++)
		if (naming->named[side] < naming->all[side] / 10 &&
		    naming->named[!side] > naming->all[!side] / 10 * 9)
			return true;
	return false;
}

/* Within one build an address tells functions apart; across builds only a name can. */
static void fill_key(const struct matcher *matcher, const struct measurement *measurement,
		     struct function_key *key)
{
	struct string_pool *strings = &matcher->tables->strings;

	memset(key, 0, sizeof(*key)); /* the padding is part of the key */
	key->event = measurement->event;
	key->lineage = measurement->lineage;
	bool is_one_build = lineage_is_one_build(matcher->tables->lineages, measurement->lineage);

	if (is_stripped_on_one_side(&matcher->namings[measurement->lineage])) {
		key->name = string_pool_add(strings, WHOLE_MODULE);
	} else if (is_one_build) {
		key->address = measurement->address;
		key->is_card = !measurement->has_address;
	} else if (measurement->is_named) {
		key->name = lineage_function_name(strings, measurement->name);
	} else {
		key->name = string_pool_add(strings, UNNAMED_CODE);
	}
}

static void name_row(struct function_series *function, const struct measurement *measurement)
{
	struct diff_row *row = &function->row;
	bool has_own_name =
		!function->key.name ||
		(measurement->is_named && strcmp(function->key.name, WHOLE_MODULE) != 0 &&
		 (!row->symbol || row->symbol == measurement->name));

	if (!has_own_name)
		row->symbol = function->key.name;
	else if (measurement->is_named || !function->is_named)
		row->symbol = measurement->name;
	function->is_named |= measurement->is_named;
	row->module = measurement->module;
	row->address = measurement->address;
}

static void add_measurement(struct matcher *matcher, const struct measurement *measurement)
{
	struct function_key key;

	fill_key(matcher, measurement, &key);
	uint32_t id = intern(&matcher->functions, &key);
	struct function_series *function = intern_item(&matcher->functions, id);
	struct series *series = &function->series[measurement->side];
	double before = function->last_run == measurement->run ? function->in_last_run : 0;
	double after = before + measurement->weight;

	name_row(function, measurement);
	function->last_run = measurement->run;
	function->in_last_run = after;
	series->sum += measurement->weight;
	series->sum_of_squares += after * after - before * before;
	series->sampling_variance += measurement->weight_squares;
}

/* Functions share the chance of a false alarm by weight, so a long tail costs hot ones little. */
static void add_row(struct diff *diff, struct function_series *function)
{
	struct diff_event *event = &diff->events.items[function->key.event];
	const struct series *totals = diff->tables->events.items[function->key.event].total;
	double own = 0, all = 0;

	if (!diff_event_is_paired(event))
		return;
	for (enum side side = 0; side < SIDE_COUNT; side++) {
		function->series[side].runs = totals[side].runs;
		function->series[side].period = totals[side].period;
		own += function->series[side].sum;
		all += totals[side].sum;
	}
	function->row.change = change_between(function->series);
	function->row.significant = function->row.change.p_value * all < FALSE_ALARM_CHANCE * own;
	array_push(&event->rows, function->row);
}

static int compare_rows(const void *left, const void *right)
{
	const struct diff_row *a = left, *b = right;

	return COMPARE(fabs(change_delta(&b->change)), fabs(change_delta(&a->change)))
		       ?: text_compare(a->symbol, b->symbol) ?: COMPARE(a->address, b->address)
		       ?: text_compare(a->module, b->module);
}

void diff_make_rows(struct diff *diff)
{
	struct matcher matcher = {
		.tables = diff->tables,
		.namings = must_calloc(lineages_count(diff->tables->lineages) + 1,
				       sizeof(struct naming)),
		.functions =
			INTERN_TABLE(sizeof(struct function_key), sizeof(struct function_series)),
	};

	measure_naming(&matcher);
	array_for_each(measurement, &diff->tables->measurements)
		add_measurement(&matcher, measurement);
	for (uint32_t id = 0; id < matcher.functions.count; id++)
		add_row(diff, intern_item(&matcher.functions, id));
	array_for_each(event, &diff->events)
		array_sort(&event->rows, compare_rows);
	free(matcher.namings);
	intern_free(&matcher.functions);
}
