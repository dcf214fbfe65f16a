/* Copies what a diff needs out of one run's profile. */
#include "diff_tables.h"

#include "model/script_code.h"

struct measurer {
	struct diff *diff;
	const struct profile *view;
	const uint32_t *lineages;
	struct portion nothing;	       /* of this run and event */
	struct map symbols, functions; /* indexes of measurements, plus one */
	uint32_t *calls;	       /* by stack id; 0 until it is known */
	ARRAY(uint32_t) pending;
};

static uint32_t add_measurement(struct measurer *measurer, uint32_t location,
				const struct source_function *shown)
{
	struct diff *diff = measurer->diff;
	const struct symbol_info *symbol = profile_symbol(measurer->view, location);
	uint32_t index = diff->tables->measurements.count;

	array_push(
		&diff->tables->measurements,
		(struct code_weight){
			.own = measurer->nothing,
			.name = diff_keep(diff, shown->name),
			.short_name = diff_keep(diff, shown->short_name),
			.label = diff_keep(diff, shown->label),
			.module = diff_keep(
				diff,
				recording_module(measurer->view->recording, symbol->module)->name),
			.address = symbol->address,
			.lineage = measurer->lineages[recording_location(measurer->view->recording,
									 location)
							      ->module],
			.host = index,
			.is_inlined = shown->is_inlined,
			.is_named = shown->is_named,
			.has_address = symbol->has_address,
		});
	return index;
}

static uint32_t symbol_at(struct measurer *measurer, uint32_t location)
{
	uint32_t id = symbolizer_symbol_id(measurer->view->symbolizer, location);

	if (!map_get(&measurer->symbols, id))
		map_set(&measurer->symbols, id,
			1 + add_measurement(measurer, location,
					    profile_shown_symbol(measurer->view, location)));
	return map_get(&measurer->symbols, id) - 1;
}

static uint32_t function_at(struct measurer *measurer, uint32_t location, uint32_t host)
{
	const uint32_t *ids;

	location = location_as_source(measurer->view->recording, location);
	source_functions_at(measurer->view->functions, location, &ids);

	uint64_t key = key_pair(*ids, host);

	if (!map_get(&measurer->functions, key)) {
		map_set(&measurer->functions, key,
			1 + add_measurement(measurer, location,
					    source_function(measurer->view->functions, *ids)));
		array_last(&measurer->diff->tables->measurements)->is_function = true;
		array_last(&measurer->diff->tables->measurements)->host = host;
	}
	return map_get(&measurer->functions, key) - 1;
}

static uint32_t call_of(struct measurer *measurer, uint32_t stack)
{
	const struct recording *recording = measurer->view->recording;

	for (; !stack_is_empty(stack) && !measurer->calls[stack];
	     stack = recording_stack(recording, stack)->caller)
		array_push(&measurer->pending, stack);

	uint32_t call = !stack_is_empty(stack)	  ? measurer->calls[stack]
			: stack == STACK_COMPLETE ? CALLERS_COMPLETE
						  : CALLERS_UNKNOWN;

	while (measurer->pending.count) {
		stack = measurer->pending.items[--measurer->pending.count];
		struct call key = {
			call, symbol_at(measurer, recording_stack(recording, stack)->location)};

		call = measurer->calls[stack] =
			FIRST_CALL + intern(&measurer->diff->tables->calls, &key);
	}
	return call;
}

static void add_own(struct code_weight *measurement, const struct portion *portion)
{
	measurement->has_samples = true;
	measurement->own.weight += portion->weight;
	measurement->own.weight_squares += portion->weight_squares;
	measurement->own.wait_squares += portion->wait_squares;
}

void diff_measure(struct diff *diff, const struct profile *view, uint32_t event, uint32_t index,
		  const uint32_t *lineages)
{
	struct diff_tables *tables = diff->tables;
	AUTO_FREE uint32_t *calls = must_calloc(view->recording->stacks.count + 1, sizeof(*calls));
	struct measurer measurer = {diff,
				    view,
				    lineages,
				    {.event = index, .run = tables->runs.count - 1},
				    .calls = calls};

	array_for_each(tally, &view->tallies) {
		if (tally->event != event)
			continue;
		struct portion portion = {index, measurer.nothing.run, (double)tally->weight,
					  tally->weight_squares, tally_wait_squares(tally)};
		uint32_t pc = profile_pc(view, tally), symbol = symbol_at(&measurer, pc);

		add_own(&tables->measurements.items[symbol], &portion);
		array_push(&tables->sampled,
			   (struct sampled_call){portion, call_of(&measurer, tally->stack)});
		if (!diff->by_function)
			continue;

		uint32_t function = function_at(&measurer, pc, symbol);

		add_own(&tables->measurements.items[function], &portion);
	}
	map_free(&measurer.symbols, NULL);
	map_free(&measurer.functions, NULL);
	array_free(&measurer.pending);
}
