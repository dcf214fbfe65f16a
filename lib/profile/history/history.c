#include "profile/history.h"

#include <string.h>

#include "base/clock.h"
#include "lib/profile/intake.h"
#include "model/copier.h"
#include "model/script_code.h"
#include "thinning.h"

/* Shares in thinned totals are in steps of one part in this many, at worst. */
#define PARTS 5000
/* By how much the tables may grow before they are rebuilt, unless they begin larger. */
#define GROWTH (3U << 19)
#define MODULE_BYTES (8U << 10) /* stands for its open file */
/* Names that came late show only after a rebuild, which makes debug files be read again. */
#define RENAMING_REST (5 * NS_PER_S)

struct span {
	ARRAY(struct tally) tallies;
	ARRAY(struct event_totals) totals; /* since the start, at its end */
	uint64_t end_ns;		   /* since the start */
};

struct history {
	struct profile *profile; /* takes no samples: it has the names */
	struct intern_table open, totals;
	/* The newest first, and one more for the moment before the oldest. */
	struct span spans[HISTORY_INTERVALS + 1];
	struct warnings warnings;
	uint64_t count, elapsed_ns, rebuilt_ns;
	size_t most_bytes;
	bool is_thinned, named_late;
};

static struct profile *create_names(const struct profile_options *options)
{
	struct profile *profile = profile_create(options);

	array_push(&profile->intake->run_starts, 0);
	return profile;
}

struct history *history_create(const struct profile_options *options)
{
	struct history *history = NEW(struct history);

	history->profile = create_names(options);
	history->open = history->totals = TALLY_TABLE;
	history->most_bytes = GROWTH;
	return history;
}

static void add_tally(struct intern_table *table, const struct tally *tally)
{
	uint32_t id = intern(table, tally);
	struct tally *sum = intern_item(table, id);

	sum->samples += tally->samples;
	sum->weight += tally->weight;
	sum->weight_squares += tally->weight_squares;
}

static struct tally copy_tally(struct copier *copier, struct tally tally)
{
	struct sample copy = copier_copy_sample(copier, &(struct sample){.thread = tally.thread,
									 .stack = tally.stack,
									 .data = tally.data,
									 .wait = tally.wait});

	tally.thread = copy.thread;
	tally.stack = copy.stack;
	tally.data = copy.data;
	tally.wait = copy.wait;
	return tally;
}

static size_t table_bytes(const struct intern_table *table)
{
	return table->count * table->item_size;
}

static size_t count_bytes(const struct history *history)
{
	const struct recording *recording = history->profile->recording;
	size_t modules = 0;

	array_for_each(module, &recording->modules)
		modules += MODULE_BYTES + (*module)->image_size;
	return table_bytes(&history->totals) + table_bytes(&recording->stacks) +
	       table_bytes(&recording->locations) + table_bytes(&recording->threads) +
	       table_bytes(&recording->waits) + modules;
}

/* Moves to a new recording, which has only what is still referred to. No interval is open. */
static void rebuild(struct history *history, bool thins)
{
	AUTO(profile) *old = history->profile;
	struct intern_table totals = history->totals;
	size_t count = totals.count;

	history->profile = create_names(old->options);

	struct copier copier = {old->recording, history->profile->recording, .named_late = false};

	if (thins)
		count = thin_tallies(old->recording, totals.items, count, PARTS);
	history->is_thinned |= count < totals.count;
	copier_copy_run(&copier);
	history->totals = TALLY_TABLE;
	for (uint32_t i = 0; i < count; i++) {
		struct tally copy = copy_tally(&copier, *(struct tally *)intern_item(&totals, i));

		add_tally(&history->totals, &copy);
	}
	for (size_t i = 0; i < HISTORY_INTERVALS; i++)
		array_for_each(tally, &history->spans[i].tallies)
			*tally = copy_tally(&copier, *tally);
	intern_free(&totals);
	copier_clear(&copier);
	if (thins)
		history->most_bytes = count_bytes(history) + MAX(count_bytes(history), GROWTH);
	history->rebuilt_ns = history->elapsed_ns;
	history->named_late = false;
}

static void free_span(struct span *span)
{
	array_free(&span->tallies);
	array_free(&span->totals);
}

static void end_interval(struct history *history, const struct recording *source)
{
	struct span *spans = history->spans;
	struct span span = {.end_ns = history->elapsed_ns};

	span.tallies.items = TAKE(history->open.items);
	span.tallies.count = span.tallies.capacity = history->open.count;
	intern_free(&history->open);
	history->open = TALLY_TABLE;
	array_for_each(tally, &span.tallies)
		add_tally(&history->totals, tally);
	array_for_each(event, &source->events)
		array_push(&span.totals, event->totals);
	free_span(&spans[HISTORY_INTERVALS]);
	memmove(spans + 1, spans, HISTORY_INTERVALS * sizeof(*spans));
	array_free(&spans[HISTORY_INTERVALS].tallies);
	spans[0] = span;
	history->count++;
	warnings_free(&history->warnings);
	warnings_add_all(&history->warnings, &source->warnings);

	bool is_full = count_bytes(history) > history->most_bytes;

	if (is_full ||
	    (history->named_late && history->elapsed_ns - history->rebuilt_ns >= RENAMING_REST))
		rebuild(history, is_full);
}

void history_add(struct history *history, const struct parcel *parcel)
{
	struct copier copier = {parcel->recording, history->profile->recording,
				.named_late = false};
	struct map shown_stacks = {0};

	if (!copier.to->runs.count)
		copier_copy_run(&copier);
	array_for_each(sample, &parcel->samples) {
		struct sample copy = copier_copy_sample(&copier, sample);

		copy.stack = stack_for_views(copier.to, &shown_stacks, copy.stack, false);
		tally_sample(history->profile, &history->open, &copy);
	}
	map_free(&shown_stacks, NULL);
	history->named_late |= copier.named_late;
	copier_clear(&copier);
	history->elapsed_ns += parcel->duration_ns;
	if (parcel->ends_interval)
		end_interval(history, parcel->recording);
}

uint64_t history_count(const struct history *history)
{
	return history->count;
}

uint64_t history_duration(const struct history *history)
{
	return history->spans[0].end_ns;
}

bool history_is_thinned(const struct history *history)
{
	return history->is_thinned;
}

static struct event_totals totals_between(struct event_totals first, struct event_totals last)
{
	last.count -= first.count;
	last.enabled_ns -= first.enabled_ns;
	last.running_ns -= first.running_ns;
	last.lost -= first.lost;
	last.throttles -= first.throttles;
	last.lost_in_kernel -= first.lost_in_kernel;
	last.lost_in_queue -= first.lost_in_queue;
	return last;
}

/* Of the tallies that came after the end of `before`, and up to that of `last`. */
static struct error *take_view(const struct history *history, const struct span *before,
			       const struct span *last, struct tally *tallies, size_t count,
			       const struct filter *filter, struct profile **view)
{
	struct recording *recording = history->profile->recording;
	AUTO_FREE struct profile_totals *sums =
		must_calloc(recording->events.count + 1, sizeof(*sums));
	struct profile all = *history->profile;

	all.tallies.items = tallies;
	all.tallies.count = count;
	all.totals.items = sums;
	all.totals.count = recording->events.count;
	array_for_each(tally, &all.tallies) {
		sums[tally->event].samples += tally->samples;
		sums[tally->event].weight += tally->weight;
	}
	recording->runs.items->duration_ns = last->end_ns - before->end_ns;
	warnings_free(&recording->warnings);
	warnings_add_all(&recording->warnings, &history->warnings);
	for (size_t i = 0; i < last->totals.count; i++) {
		struct event *event = &recording->events.items[i];

		sums[i].recorded_samples = sums[i].samples;
		sums[i].selected = true;
		event->totals = before->totals.count ? totals_between(before->totals.items[i],
								      last->totals.items[i])
						     : last->totals.items[i];
		event_warn_of_losses(event, sums[i].samples, &recording->warnings);
	}
	return profile_query(&all, &(struct query){.filter = filter}, view);
}

struct error *history_recent(const struct history *history, unsigned age, unsigned count,
			     const struct filter *filter, struct profile **view)
{
	const struct span *last = &history->spans[age], *before = last + count;
	AUTO_ARRAY ARRAY(struct tally) tallies = {0};

	for (const struct span *span = last; span < before; span++)
		array_for_each(tally, &span->tallies)
			array_push(&tallies, *tally);
	return take_view(history, before, last, tallies.items, tallies.count, filter, view);
}

struct error *history_totals(const struct history *history, const struct filter *filter,
			     struct profile **view)
{
	return take_view(history, &(struct span){0}, history->spans, history->totals.items,
			 history->totals.count, filter, view);
}

struct history *history_freeze(const struct history *history)
{
	struct history *copy = NEW(struct history);

	*copy = (struct history){.profile = must_memdup(history->profile, sizeof(struct profile)),
				 .totals = TALLY_TABLE,
				 .count = history->count,
				 .is_thinned = history->is_thinned};
	copy->profile->intake->users++;
	for (uint32_t i = 0; i < history->totals.count; i++)
		add_tally(&copy->totals, intern_item(&history->totals, i));
	for (size_t i = 0; i < COUNT_OF(history->spans); i++) {
		array_for_each(tally, &history->spans[i].tallies)
			array_push(&copy->spans[i].tallies, *tally);
		array_for_each(totals, &history->spans[i].totals)
			array_push(&copy->spans[i].totals, *totals);
		copy->spans[i].end_ns = history->spans[i].end_ns;
	}
	warnings_add_all(&copy->warnings, &history->warnings);
	return copy;
}

void history_destroy(struct history *history)
{
	for (size_t i = 0; i < COUNT_OF(history->spans); i++)
		free_span(&history->spans[i]);
	intern_free(&history->open);
	intern_free(&history->totals);
	warnings_free(&history->warnings);
	profile_destroy(history->profile);
	free(history);
}
