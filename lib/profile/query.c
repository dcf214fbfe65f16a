/* Makes a view: the part of a profile that passes a filter. */
#include "intake.h"
#include "profile/filter.h"

static struct error *select_events(struct profile *view, const struct profile *profile,
				   const struct query *query)
{
	AUTO_ARRAY struct string_list names = {0};
	AUTO_FREE bool *selected =
		must_calloc(view->recording->events.count + 1, sizeof(*selected));
	bool is_of_view = profile != profile->intake->growing, has_one = false;

	array_for_each(event, &view->recording->events)
		array_push(&names, event->name);
	TRY(filter_select_events(query->filter, &names, selected));
	array_extend(&view->totals, names.count);
	for (size_t i = 0; i < names.count; i++) {
		struct profile_totals *totals = &view->totals.items[i];

		if (i < profile->totals.count)
			*totals = profile->totals.items[i];
		selected[i] &= !is_of_view || totals->selected;
		totals->passed_over = selected[i] && query->one_event && has_one;
		totals->selected = selected[i] && !totals->passed_over;
		totals->kept_samples = totals->kept_weight = 0;
		has_one |= selected[i];
	}
	return NULL;
}

static int compare_samples(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->run, b->run) ?: COMPARE(a->cpu, b->cpu) ?: COMPARE(a->event, b->event) ?: COMPARE(a->thread, b->thread) ?: COMPARE(a->stack, b->stack);
}

static bool is_in_time_order(const struct profile *profile)
{
	for (size_t i = 1; i < profile->samples.count; i++)
		if (profile->samples.items[i].time < profile->samples.items[i - 1].time)
			return false;
	return true;
}

static void keep_samples(struct profile *view, const struct profile *profile,
			 const struct filter *filter, const struct selection *selection)
{
	struct intern_table tallies = TALLY_TABLE;

	array_for_each(whole, &profile->samples) {
		struct sample sample = *whole;

		if (!view->totals.items[sample.event].selected ||
		    !filter_cut_sample(filter, &sample, profile_run_start(profile, sample.run)) ||
		    !selection_keeps(selection, sample.thread, sample.cpu, sample.stack,
				     sample.state))
			continue;
		array_push(&view->samples, sample);
		tally_sample(profile, &tallies, &sample);
	}
	if (!is_in_time_order(view))
		array_sort(&view->samples, compare_samples);
	view->tallies.items = TAKE(tallies.items);
	view->tallies.count = view->tallies.capacity = tallies.count;
	intern_free(&tallies);
}

static void keep_tallies(struct profile *view, const struct profile *profile,
			 const struct filter *filter, const struct selection *selection)
{
	uint64_t quantum = profile->intake->range.quantum;

	array_for_each(tally, &profile->tallies) {
		uint64_t start = profile_run_start(profile, tally->run),
			 first = start + tally->slice;
		uint64_t last = quantum ? first + MIN(quantum - 1, UINT64_MAX - first) : UINT64_MAX;

		if (view->totals.items[tally->event].selected &&
		    filter_keeps_time(filter, first, last, start) &&
		    selection_keeps(selection, tally->thread, tally->cpu, tally->stack,
				    tally->state))
			array_push(&view->tallies, *tally);
	}
}

static void sum_kept(struct profile *view, bool is_relative)
{
	array_for_each(tally, &view->tallies) {
		view->totals.items[tally->event].kept_samples += tally->samples;
		view->totals.items[tally->event].kept_weight += tally->weight;
	}
	array_for_each(totals, &view->totals) {
		if (!is_relative)
			continue;
		totals->samples = totals->kept_samples;
		totals->weight = totals->kept_weight;
	}
}

struct error *profile_query(const struct profile *profile, const struct query *query,
			    struct profile **view)
{
	AUTO(profile) *made = NEW(struct profile);

	*made = (struct profile){.options = profile->options,
				 .recording = profile->recording,
				 .store = profile->store,
				 .symbolizer = profile->symbolizer,
				 .functions = profile->functions,
				 .symbols = profile->symbols,
				 .traces = profile->traces,
				 .intake = profile->intake};
	made->intake->users++;
	TRY(select_events(made, profile, query));

	AUTO(selection) *selection = selection_create(query->filter, made);

	TRY(selection_check(selection));
	if (profile->options->keep_samples)
		keep_samples(made, profile, query->filter, selection);
	else
		keep_tallies(made, profile, query->filter, selection);
	sum_kept(made, query->filter->relative);
	*view = TAKE(made);
	return NULL;
}
