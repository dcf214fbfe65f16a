/* Decides which functions of the runs are the same one, and compares each between the sides. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "diff_tables.h"

#define UNNAMED_CODE "[unnamed]"
#define WHOLE_MODULE "[all]"

struct row_key {
	uint64_t address;
	const char *name;
	uint32_t event, lineage, is_card, is_function;
};

struct function_series {
	struct row_key key;
	struct diff_row row;
	bool is_named;
	bool has_samples;
	struct accumulator weight;
};

/* How much of a lineage's weight has names, on each side. */
struct named_share {
	double named[SIDE_COUNT], all[SIDE_COUNT];
};

struct matcher {
	struct diff_tables *tables;
	struct named_share *namings; /* by lineage */
	struct map namesakes;	     /* short names that do not tell a function, in some run */
	struct intern_table functions;
};

static void measure_naming(struct matcher *matcher)
{
	array_for_each(measurement, &matcher->tables->measurements) {
		struct named_share *naming = &matcher->namings[measurement->lineage];
		enum side side = matcher->tables->runs.items[measurement->own.run].side;

		if (measurement->is_function) {
			if (measurement->label != measurement->short_name)
				map_set(&matcher->namesakes, (uintptr_t)measurement->short_name,
					true);
			continue;
		}
		naming->all[side] += measurement->own.weight;
		if (measurement->is_named)
			naming->named[side] += measurement->own.weight;
	}
}

/* Then its named functions would all seem to have come from nothing. */
static bool is_stripped_on_one_side(const struct named_share *naming)
{
	for (enum side side = 0; side < SIDE_COUNT; side++)
		if (naming->named[side] < naming->all[side] / 10 &&
		    naming->named[!side] > naming->all[!side] / 10 * 9)
			return true;
	return false;
}

/* Within one build an address tells functions apart; across builds only a name can. */
static void fill_key(const struct matcher *matcher, const struct code_weight *measurement,
		     struct row_key *key)
{
	struct string_pool *strings = &matcher->tables->strings;

	memset(key, 0, sizeof(*key)); /* the padding is part of the key */
	key->event = measurement->own.event;
	key->is_function = measurement->is_function;
	key->lineage = measurement->lineage;
	bool is_one_build = lineage_is_one_build(matcher->tables->lineages, measurement->lineage);

	if (is_stripped_on_one_side(&matcher->namings[measurement->lineage])) {
		key->name = string_pool_add(strings, WHOLE_MODULE);
	} else if (measurement->is_function && measurement->is_named) {
		/* An inlined copy may lack the parameters that a symbol's name has. */
		bool is_lambda = strstr(measurement->short_name, "lambda@") ||
				 strstr(measurement->short_name, "closure@");

		key->name = is_lambda || !map_get(&matcher->namesakes,
						  (uintptr_t)measurement->short_name)
				    ? measurement->short_name
				    : measurement->name;
	} else if (is_one_build) {
		key->address = measurement->address;
		key->is_card = !measurement->has_address;
	} else if (measurement->is_named) {
		key->name = lineage_function_name(strings, measurement->name);
	} else {
		key->name = string_pool_add(strings, UNNAMED_CODE);
	}
}

static void name_row(struct function_series *function, const struct code_weight *measurement)
{
	struct diff_row *row = &function->row;
	const char *common = function->key.name;
	bool has_own_name =
		!common ||
		(measurement->is_named && strcmp(common, WHOLE_MODULE) != 0 &&
		 (!row->name || row->name == measurement->name || measurement->is_function));

	if (!has_own_name) {
		row->name = common;
		row->label = measurement->is_named && strcmp(common, WHOLE_MODULE) != 0
				     ? measurement->label
				     : common;
	} else if (measurement->is_named || !function->is_named) {
		row->name = measurement->name;
		row->label = measurement->label;
	}
	row->is_inlined = measurement->is_inlined && has_own_name &&
			  (row->is_inlined || !function->has_samples);
	function->is_named |= measurement->is_named;
	row->module = measurement->module;
	row->address = measurement->address;
}

static void add_measurement(struct matcher *matcher, struct code_weight *measurement)
{
	struct row_key key;

	fill_key(matcher, measurement, &key);
	measurement->row = intern(&matcher->functions, &key);
	struct function_series *function = intern_item(&matcher->functions, measurement->row);

	if (!measurement->has_samples)
		return;
	name_row(function, measurement);
	function->row.id = measurement->row;
	function->has_samples = true;
	accumulate(&function->weight, matcher->tables, &measurement->own);
}

/* Functions share the chance of a false alarm by weight, so a long tail costs hot ones little. */
static void add_row(struct diff *diff, struct function_series *function)
{
	struct diff_event *event = &diff->events.items[function->key.event];
	const struct event_series *series = &diff->tables->events.items[function->key.event];
	double own = 0, all = 0;

	if (!diff_event_is_paired(event) || !function->has_samples)
		return;
	for (enum side side = 0; side < SIDE_COUNT; side++) {
		own += function->weight.series[side].sum;
		all += series->total[side].sum;
	}
	function->row.change = accumulated_change(&function->weight, series);
	function->row.significant = function->row.change.p_value * all < FALSE_ALARM_CHANCE * own;

	struct diff_rows *rows = function->key.is_function ? &event->functions : &event->symbols;

	array_push(rows, function->row);
}

static int compare_rows(const void *left, const void *right)
{
	const struct diff_row *a = left, *b = right;

	return COMPARE(fabs(change_delta(&b->change)), fabs(change_delta(&a->change)))
		       ?: text_compare(a->name, b->name) ?: COMPARE(a->address, b->address)
		       ?: text_compare(a->module, b->module);
}

void diff_make_rows(struct diff *diff)
{
	struct matcher matcher = {
		.tables = diff->tables,
		.namings = must_calloc(lineages_count(diff->tables->lineages) + 1,
				       sizeof(struct named_share)),
		.functions = INTERN_TABLE(sizeof(struct row_key), sizeof(struct function_series)),
	};

	measure_naming(&matcher);
	array_for_each(measurement, &diff->tables->measurements)
		add_measurement(&matcher, measurement);
	for (uint32_t id = 0; id < matcher.functions.count; id++)
		add_row(diff, intern_item(&matcher.functions, id));
	array_for_each(event, &diff->events) {
		array_sort(&event->symbols, compare_rows);
		array_sort(&event->functions, compare_rows);
	}
	diff->tables->row_count = matcher.functions.count;
	map_free(&matcher.namesakes, NULL);
	free(matcher.namings);
	intern_free(&matcher.functions);
}
