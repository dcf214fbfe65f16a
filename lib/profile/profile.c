#include "profile/profile.h"

#include "profile/filter.h"

struct intake {
	const struct filter *filter;
	bool keep_samples;
	struct intern_table tallies;
	ARRAY(uint64_t) run_starts;
};

struct profile *profile_create(const struct search_paths *paths,
			       const struct symbolizer_options *naming, const struct filter *filter,
			       bool keep_samples)
{
	struct profile *profile = NEW(struct profile);

	profile->recording = recording_create();
	profile->store = object_store_create(profile->recording, paths);
	profile->symbolizer = symbolizer_create(profile->recording, profile->store, naming);
	profile->intake = NEW(struct intake);
	*profile->intake = (struct intake){
		.filter = filter,
		.keep_samples = keep_samples,
		.tallies = INTERN_TABLE(offsetof(struct tally, samples), sizeof(struct tally)),
	};
	return profile;
}

/* The first sample stands in for a start that the input does not give. */
static uint64_t run_start(struct profile *profile, const struct sample *sample)
{
	struct intake *intake = profile->intake;

	while (intake->run_starts.count <= sample->run) {
		uint64_t stated = profile->recording->runs.items[sample->run].start_time;

		array_push(&intake->run_starts, stated ? MIN(stated, sample->time) : sample->time);
	}
	return intake->run_starts.items[sample->run];
}

static struct error *take_sample(void *context, const struct sample *sample)
{
	struct profile *profile = context;
	struct intake *intake = profile->intake;

	array_extend(&profile->totals, (size_t)sample->event + 1);
	struct profile_totals *totals = &profile->totals.items[sample->event];

	totals->recorded_samples++;
	if (__builtin_add_overflow(totals->weight, sample->period, &totals->weight))
		return error_new("the sample periods add up to more than 64 bits can hold");
	if (!filter_keeps_time(intake->filter, sample->time, run_start(profile, sample)))
		return NULL;

	struct tally key = {.event = sample->event,
			    .thread = sample->thread,
			    .cpu = sample->cpu,
			    .stack = sample->stack,
			    .data = sample->data,
			    .run = sample->run};
	uint32_t id = intern(&intake->tallies, &key);
	struct tally *tally = intern_item(&intake->tallies, id);

	tally->samples++;
	tally->weight += sample->period;
	tally->weight_squares += (double)sample->period * (double)sample->period;
	if (intake->keep_samples)
		array_push(&profile->samples, *sample);
	return NULL;
}

struct sample_sink profile_sink(struct profile *profile)
{
	return (struct sample_sink){take_sample, profile};
}

static struct error *select_events(struct profile *profile, const struct filter *filter)
{
	AUTO_ARRAY struct string_list names = {0};
	AUTO_FREE bool *selected = must_calloc(profile->totals.count + 1, sizeof(*selected));

	array_for_each(event, &profile->recording->events)
		array_push(&names, event->name);
	TRY(filter_select_events(filter, &names, selected));
	for (size_t i = 0; i < names.count; i++)
		profile->totals.items[i].selected = selected[i];
	return NULL;
}

/* Takes over the table's items, and closes the gaps that the filter leaves in them. */
static void keep_tallies(struct profile *profile, const struct selection *selection)
{
	struct intern_table *table = &profile->intake->tallies;

	profile->tallies.items = TAKE(table->items);
	profile->tallies.capacity = table->count;
	for (size_t i = 0; i < table->count; i++) {
		struct tally tally = profile->tallies.items[i];
		struct profile_totals *totals = &profile->totals.items[tally.event];

		if (!totals->selected ||
		    !selection_keeps(selection, tally.thread, tally.cpu, tally.stack))
			continue;
		totals->kept_samples += tally.samples;
		totals->kept_weight += tally.weight;
		profile->tallies.items[profile->tallies.count++] = tally;
	}
}

static int compare_samples(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return COMPARE(a->time, b->time)	  ?: COMPARE(a->run, b->run)
		?: COMPARE(a->cpu, b->cpu)	  ?: COMPARE(a->event, b->event)
		?: COMPARE(a->thread, b->thread) ?: COMPARE(a->stack, b->stack);
}

static bool is_in_time_order(const struct profile *profile)
{
	for (size_t i = 1; i < profile->samples.count; i++)
		if (profile->samples.items[i].time < profile->samples.items[i - 1].time)
			return false;
	return true;
}

static void keep_samples(struct profile *profile, const struct selection *selection)
{
	size_t kept = 0;

	array_for_each(sample, &profile->samples)
		if (profile->totals.items[sample->event].selected &&
		    selection_keeps(selection, sample->thread, sample->cpu, sample->stack))
			profile->samples.items[kept++] = *sample;
	profile->samples.count = kept;
	if (!is_in_time_order(profile))
		array_sort(&profile->samples, compare_samples);
}

static void end_intake(struct profile *profile)
{
	if (!profile->intake)
		return;
	intern_free(&profile->intake->tallies);
	array_free(&profile->intake->run_starts);
	free(TAKE(profile->intake));
}

struct error *profile_finish(struct profile *profile)
{
	const struct filter *filter = profile->intake->filter;

	array_extend(&profile->totals, profile->recording->events.count);
	TRY(select_events(profile, filter));
	AUTO(selection) *selection = selection_create(filter, profile);

	keep_tallies(profile, selection);
	keep_samples(profile, selection);
	array_for_each(totals, &profile->totals) {
		totals->samples =
			filter->relative ? totals->kept_samples : totals->recorded_samples;
		if (filter->relative)
			totals->weight = totals->kept_weight;
	}
	end_intake(profile);
	return NULL;
}

uint32_t profile_first_event(const struct profile *profile)
{
	for (uint32_t event = 0; event < profile->totals.count; event++)
		if (profile->totals.items[event].selected)
			return event;
	return 0;
}

void profile_keep_event(struct profile *profile, uint32_t event)
{
	size_t kept = 0;

	array_for_each(tally, &profile->tallies)
		if (tally->event == event)
			profile->tallies.items[kept++] = *tally;
	profile->tallies.count = kept;
	array_for_each(totals, &profile->totals) {
		totals->selected = totals == &profile->totals.items[event];
		if (!totals->selected)
			totals->kept_samples = totals->kept_weight = 0;
	}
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
	end_intake(profile);
	array_free(&profile->tallies);
	array_free(&profile->samples);
	array_free(&profile->totals);
	symbolizer_destroy(profile->symbolizer);
	object_store_destroy(profile->store);
	recording_destroy(profile->recording);
	free(profile);
}
