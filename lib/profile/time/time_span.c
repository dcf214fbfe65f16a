#include "profile/time_span.h"

#include <string.h>

#include "base/clock.h"
#include "lib/profile/tree/start_up.h"
#include "model/module_role.h"
#include "stack_functions.h"

/* Functions with this part of the greatest rise explain a span equally well. */
#define AS_GOOD 0.85
#define NEARLY_ALL 0.8

struct function_weights {
	double inside, outside;
	double distance; /* from the leaf, summed by weight over `inside` */
};

/* A span against the rest of the run, or of a span that holds it. */
struct contrast {
	const struct time_grid *grid;
	struct time_span *span;
	const struct time_span *frame;
	ARRAY(struct function_weights) functions;
	double inside, outside;
};

const char *span_kind_name(enum span_kind kind)
{
	static const char *const names[] = {"spike", "stall", "phase"};

	return names[kind];
}

struct short_text span_option(const struct time_span *span)
{
	struct short_text option;
	uint64_t from = span->from / NS_PER_MS, to = (span->to - 1) / NS_PER_MS + 1;
	int decimals = from % 10 || to % 10 ? 3 : 2;

	snprintf(option.text, sizeof(option.text), "+%.*fs,+%.*fs", decimals, (double)from / 1000,
		 decimals, (double)to / 1000);
	return option;
}

static bool holds(const struct time_grid *grid, const struct time_span *span,
		  const struct tally *tally)
{
	uint64_t time = MAX(tally->slice, grid->from);

	return time >= span->from && time < span->to;
}

static bool is_compared(const struct contrast *contrast, const struct tally *tally)
{
	const struct time_grid *grid = contrast->grid;

	return tally->event == grid->event && holds(grid, contrast->frame, tally) &&
	       (contrast->span->track == ALL_TRACKS ||
		contrast->span->track == grid->track_of_thread[tally->thread]);
}

/* A stall is explained by where the time was waited, and any other span by where it was run. */
static bool can_explain(const struct time_span *span, const struct tally *tally)
{
	return (tally_state(tally) == STATE_RUNNING) != (span->kind == SPAN_STALL);
}

static void weigh_functions(struct contrast *contrast)
{
	const struct profile *profile = contrast->grid->profile;
	AUTO_STACK_FUNCTIONS struct stack_functions list = {0};

	array_for_each(tally, &profile->tallies) {
		bool inside = holds(contrast->grid, contrast->span, tally);
		bool explains = can_explain(contrast->span, tally);
		double weight = (double)tally->weight;

		if (!is_compared(contrast, tally))
			continue;
		if (explains || contrast->span->kind == SPAN_STALL)
			*(inside ? &contrast->inside : &contrast->outside) += weight;
		if (!explains)
			continue;
		stack_functions_list(&list, profile, tally->stack);
		for (size_t i = 0; i < list.ids.count; i++) {
			if (list.ids.items[i] >= contrast->functions.count)
				array_extend(&contrast->functions, (size_t)list.ids.items[i] + 1);

			struct function_weights *sums =
				&contrast->functions.items[list.ids.items[i]];

			*(inside ? &sums->inside : &sums->outside) += weight;
			sums->distance += inside ? weight * (double)i : 0;
		}
	}
}

/* More of the same work leaves the shares as they were, so the rest of the run counts for less. */
static double rise_of(const struct contrast *contrast, const struct function_weights *sums)
{
	double length = (double)(contrast->span->to - contrast->span->from);
	double rest = (double)(contrast->frame->to - contrast->frame->from) - length;
	double whole = MAX(contrast->outside, contrast->inside * rest / length);

	return sums->inside / contrast->inside - (whole > 0 ? sums->outside / whole : 0);
}

/* What its reader can change comes first. */
static int rank_of(const struct profile *profile, uint32_t id)
{
	const struct source_function *function = source_function(profile->functions, id);
	const struct module *module = recording_module(profile->recording, function->module);
	bool is_own = module_is_program(module) || module->kind == MODULE_JIT ||
		      module->kind == MODULE_SCRIPT;

	if (start_up_role(profile->recording, function) != START_UP_NONE)
		return 0;
	if (!function->is_named || module_is_kernel(module))
		return 1 + function->is_named;
	return is_own && strcmp(function->bare_name, "main") != 0 ? 4 : 3;
}

/* The innermost of those that explain it best; UINT32_MAX if none rose. */
static uint32_t choose_function(const struct contrast *contrast)
{
	const struct function_weights *all = contrast->functions.items;
	const struct profile *profile = contrast->grid->profile;
	uint32_t chosen = UINT32_MAX;
	double greatest = 0;

	array_for_each(sums, &contrast->functions)
		greatest = MAX(greatest, rise_of(contrast, sums));
	for (uint32_t id = 0; greatest > 0 && id < contrast->functions.count; id++) {
		if (rise_of(contrast, &all[id]) < AS_GOOD * greatest)
			continue;
		if (chosen == UINT32_MAX ||
		    (COMPARE(rank_of(profile, id), rank_of(profile, chosen))
			     ?: COMPARE(all[chosen].distance / all[chosen].inside,
					all[id].distance / all[id].inside)) > 0)
			chosen = id;
	}
	return chosen;
}

/* Which of several things has the most weight. */
struct contest {
	struct map weights;
	uint64_t winner, total;
};

static void contest_add(struct contest *contest, uint64_t key, uint64_t weight)
{
	uint64_t sum = map_get(&contest->weights, key) + weight;

	if (sum > map_get(&contest->weights, contest->winner))
		contest->winner = key;
	map_set(&contest->weights, key, sum);
	contest->total += weight;
}

/* Of the function, or with UINT32_MAX of the whole span. */
static void find_track_and_wait(const struct contrast *contrast, uint32_t function)
{
	const struct time_grid *grid = contrast->grid;
	struct time_span *span = contrast->span;
	AUTO_STACK_FUNCTIONS struct stack_functions list = {0};
	struct contest tracks = {0}, waits = {0};

	array_for_each(tally, &grid->profile->tallies) {
		if (!is_compared(contrast, tally) || !holds(grid, span, tally) ||
		    !can_explain(span, tally))
			continue;
		stack_functions_list(&list, grid->profile, tally->stack);
		if (function != UINT32_MAX &&
		    (function >= list.is_listed.count || !list.is_listed.items[function]))
			continue;
		contest_add(&tracks, grid->track_of_thread[tally->thread], tally->weight);
		contest_add(&waits, key_pair(tally->state, tally->wait), tally->weight);
	}
	if (tracks.total &&
	    (double)map_get(&tracks.weights, tracks.winner) >= NEARLY_ALL * (double)tracks.total)
		span->track = tracks.winner;
	if (span->kind == SPAN_STALL) {
		span->state = waits.winner >> 32;
		span->wait = recording_wait_label(grid->profile->recording, waits.winner);
	}
	map_free(&tracks.weights, NULL);
	map_free(&waits.weights, NULL);
}

void span_explain(struct time_span *span, const struct time_span *frame,
		  const struct time_grid *grid)
{
	struct contrast contrast = {grid, span, .frame = frame};

	weigh_functions(&contrast);

	uint32_t id = contrast.inside > 0 ? choose_function(&contrast) : UINT32_MAX;

	if (id != UINT32_MAX) {
		const struct function_weights *sums = &contrast.functions.items[id];

		span->function = source_function(grid->profile->functions, id);
		span->percent = 100 * sums->inside / contrast.inside;
		span->percent_elsewhere =
			contrast.outside > 0 ? 100 * sums->outside / contrast.outside : 0;
	}
	find_track_and_wait(&contrast, id);
	array_free(&contrast.functions);
}
