#include "profile/profile.h"

#include "base/clock.h"
#include "intake.h"
#include "model/script_code.h"
#include "profile/filter.h"

/* A wait is timed, not sampled, so one of a second is as certain as a second's usual samples. */
#define WAIT_GRAIN NS_PER_MS

/* A few bytes of a recording can hold a wait of any length. */
#define MOST_SLICED_TALLIES (4U << 20)

/* It doubles to 10 ms and other round times. */
#define FINEST_QUANTUM (1250 * NS_PER_US)

struct profile *profile_create(const struct profile_options *options)
{
	struct profile *profile = NEW(struct profile);

	profile->options = options;
	profile->recording = recording_create();
	profile->recording->redacts = options->redacts;
	profile->store = object_store_create(profile->recording, &options->search);
	profile->symbolizer =
		symbolizer_create(profile->recording, profile->store, &options->naming);
	profile->functions =
		source_functions_create(profile->recording, profile->symbolizer, GRAIN_SOURCE);
	profile->symbols =
		source_functions_create(profile->recording, profile->symbolizer, GRAIN_SYMBOL);
	profile->traces = trace_keys_create(profile->recording, &options->trace_fields);
	profile->intake = NEW(struct intake);
	*profile->intake = (struct intake){.growing = profile, .users = 1, .tallies = TALLY_TABLE};
	profile->intake->range.quantum =
		options->fits_time_quantum ? FINEST_QUANTUM : options->time_quantum;
	return profile;
}

uint64_t profile_run_start(const struct profile *profile, uint32_t run)
{
	return profile->intake->run_starts.items[run];
}

struct time_range profile_time_range(const struct profile *profile)
{
	return profile->intake->range;
}

/* The first sample stands in for a start that the input does not give. */
static void note_run_start(struct profile *profile, const struct sample *sample)
{
	uint64_t stated = profile->recording->runs.items[sample->run].start_time;

	while (profile->intake->run_starts.count <= sample->run)
		array_push(&profile->intake->run_starts,
			   stated ? MIN(stated, sample->time) : sample_start(sample));
}

static struct tally *tally_part(const struct profile *profile, struct intern_table *tallies,
				const struct sample *sample, uint64_t slice, uint64_t weight)
{
	struct tally key = {.event = sample->event,
			    .thread = sample->thread,
			    .cpu = sample->cpu,
			    .stack = sample->stack,
			    .data = sample->data,
			    .run = sample->run,
			    .trace = trace_keys_id(profile->traces, sample),
			    .state = sample->state,
			    .wait = sample->wait,
			    .slice = slice};
	uint32_t id = intern(tallies, &key);
	struct tally *tally = intern_item(tallies, id);
	bool is_timed = sample->state > STATE_RUNNING;

	tally->weight += weight;
	tally->weight_squares +=
		(double)weight * (double)(is_timed ? MIN(weight, WAIT_GRAIN) : sample->period);
	return tally;
}

void tally_sample(const struct profile *profile, struct intern_table *tallies,
		  const struct sample *sample)
{
	uint64_t quantum = profile->intake->range.quantum, weight = sample->period;
	uint64_t run_start = profile_run_start(profile, sample->run), start = sample_start(sample);
	uint64_t offset = start - MIN(start, run_start);

	/* One that has a length gives each quantum its part, and is counted in the last. */
	while (quantum && sample->state && weight > quantum - offset % quantum) {
		uint64_t part = quantum - offset % quantum;

		tally_part(profile, tallies, sample, offset - offset % quantum, part);
		offset += part;
		weight -= part;
	}
	tally_part(profile, tallies, sample, quantum ? offset - offset % quantum : 0, weight)
		->samples++;
}

static void fit_quantum(const struct profile *profile, const struct sample *sample)
{
	uint64_t run_start = profile_run_start(profile, sample->run), start = sample_start(sample);
	uint64_t first = start - MIN(start, run_start);
	uint64_t length = sample->state && sample->period ? sample->period - 1 : 0;

	intake_fit_quantum(profile->intake, first, first + MIN(length, UINT64_MAX - first));
}

static struct error *take_sample(void *context, const struct sample *sample)
{
	struct profile *profile = context;
	const struct filter *span = profile->options->span;
	struct intern_table *tallies = &profile->intake->tallies;

	array_extend(&profile->totals, (size_t)sample->event + 1);
	struct profile_totals *totals = &profile->totals.items[sample->event];

	totals->samples = ++totals->recorded_samples;
	if (__builtin_add_overflow(totals->weight, sample->period, &totals->weight))
		return error_new("the sample periods add up to more than 64 bits can hold");
	note_run_start(profile, sample);

	struct sample kept = *sample;
	uint64_t quantum = profile->options->time_quantum;

	kept.stack = stack_for_views(profile->recording, &profile->intake->shown_stacks, kept.stack,
				     profile->options->native_only);
	if (span && !filter_cut_sample(span, &kept, profile_run_start(profile, sample->run)))
		return NULL;
	if (quantum && kept.state &&
	    kept.period / quantum > MOST_SLICED_TALLIES - MIN(tallies->count, MOST_SLICED_TALLIES))
		return error_new("the waits make over 4 million rows at this time quantum; give a "
				 "larger --time-quantum, or a span with --time");
	if (profile->options->fits_time_quantum)
		fit_quantum(profile, &kept);
	tally_sample(profile, tallies, &kept);
	profile->tallies.items = tallies->items;
	profile->tallies.count = tallies->count;
	if (!profile->options->keep_samples)
		return NULL;
	array_push(&profile->samples, kept);
	array_last(&profile->samples)->payload = trace_keys_keep(profile->traces, sample->payload);
	return NULL;
}

struct sample_sink profile_sink(struct profile *profile)
{
	return (struct sample_sink){.take = take_sample, .context = profile};
}

uint32_t profile_first_event(const struct profile *profile)
{
	for (uint32_t event = 0; event < profile->totals.count; event++)
		if (profile->totals.items[event].selected)
			return event;
	return 0;
}

double profile_percent(const struct profile *profile, uint32_t event, uint64_t weight)
{
	uint64_t total = profile->totals.items[event].weight;

	return total ? 100 * (double)weight / (double)total : 0;
}

enum stack_end profile_expand_stack(struct profile *profile, uint32_t stack, bool lines,
				    struct profile_frames *frames)
{
	frames->count = 0;
	while (!stack_is_empty(stack)) {
		const struct stack_node *node = recording_stack(profile->recording, stack);
		uint32_t symbol = symbolizer_symbol_id(profile->symbolizer, node->location);
		const struct source_frame *source;
		size_t count =
			symbolizer_frames(profile->symbolizer, node->location, lines, &source);

		for (size_t i = 0; i < count; i++)
			array_push(frames,
				   (struct profile_frame){node->location, symbol, &source[i]});
		stack = node->caller;
	}
	return (enum stack_end)stack;
}

void profile_destroy(struct profile *profile)
{
	if (!profile)
		return;

	struct intake *intake = profile->intake;

	if (profile == intake->growing) {
		intern_free(&intake->tallies);
		intake->growing = NULL;
	} else {
		array_free(&profile->tallies);
	}
	array_free(&profile->samples);
	array_free(&profile->totals);
	if (!--intake->users) {
		source_functions_destroy(profile->functions);
		source_functions_destroy(profile->symbols);
		trace_keys_destroy(profile->traces);
		symbolizer_destroy(profile->symbolizer);
		object_store_destroy(profile->store);
		recording_destroy(profile->recording);
		array_free(&intake->run_starts);
		map_free(&intake->shown_stacks, NULL);
		free(intake);
	}
	free(profile);
}
