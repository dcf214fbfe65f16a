#include "dialect.h"

/* In a mapping's protection: its file lists JIT code by run-time address. */
#define SIMPLEPERF_JIT_SYMBOLS 0x4000

void perf_dialect_init(struct perf_dialect *dialect, struct perf_description *description,
		       enum arch_id arch)
{
	*dialect = (struct perf_dialect){
		.description = description,
		.names = {.recording = description->recording,
			  .sections = &description->simpleperf,
			  .first_location = description->recording->locations.count},
	};
	if (perf_is_own_export(description)) {
		dialect->chain_source = CHAIN_OF_RETURNS;
		dialect->marks_cut_chains = strstr(description->version, PERF_OWN_MARKS_CUTS);
	} else if (perf_is_simpleperf(description)) {
		if (perf_simpleperf_unwinds(description))
			dialect->chain_source = CHAIN_OF_CALLS;
		else if (description->simpleperf.has_notes) /* versions without them took nothing */
			dialect->return_shift = arch == ARCH_ARM || arch == ARCH_AARCH64 ? 2 : 1;
	}
}

static void restore_return_addresses(struct perf_dialect *dialect, struct raw_sample *sample)
{
	struct chain *chain = &sample->user_chain;

	dialect->chain.count = 0;
	for (size_t i = 0; i < chain->count; i++) {
		bool is_first = !i && !sample->kernel_chain.count;

		array_push(&dialect->chain,
			   chain->addresses[i] + (is_first ? 0 : dialect->return_shift));
	}
	chain->addresses = dialect->chain.items;
}

static bool reaches_start_up(const struct perf_dialect *dialect, const struct chain *chain)
{
	return dialect->chain_source == CHAIN_OF_CALLS && chain->count &&
	       stored_names_is_start_up(&dialect->names, chain->addresses[chain->count - 1]);
}

static void translate_sample(struct perf_dialect *dialect, struct raw_sample *sample)
{
	if (dialect->return_shift)
		restore_return_addresses(dialect, sample);
	if (sample->stack.requested) /* nobody has unwound it */
		return;
	sample->chain_source = dialect->chain_source;
	if (!sample->has_chain_end &&
	    (dialect->marks_cut_chains || reaches_start_up(dialect, &sample->user_chain))) {
		sample->has_chain_end = true;
		sample->chain_end = STACK_COMPLETE;
	}
}

void perf_dialect_translate(struct perf_dialect *dialect, struct record *record)
{
	const struct perf_description *description = dialect->description;

	if (record->type == RECORD_SAMPLE)
		translate_sample(dialect, &record->sample);
	else if (record->type == RECORD_MAPPING && perf_is_simpleperf(description))
		stored_names_take_mapping(&dialect->names, record,
					  perf_decoder_details(description->decoder)->protection &
						  SIMPLEPERF_JIT_SYMBOLS);
}

void perf_dialect_free(struct perf_dialect *dialect)
{
	array_free(&dialect->chain);
	stored_names_free(&dialect->names);
}
