#include "candidates.h"

#include <math.h>

#include "base/clock.h"
#include "stack_functions.h"
#include "stretch.h"

/* Shorter ones are what any scheduler does to a steady program. */
#define SHORTEST_SPIKE (60 * NS_PER_MS)
#define SHORTEST_STALL (100 * NS_PER_MS)

#define BURST_FACTOR 3
#define LEAST_WORK_FACTOR 1.25
#define STALL_FACTOR 0.2

/* How much a function's share must rise: by a part of one busy thread's, or of a waiting one's. */
#define RUNNING_RISE 0.25
#define LEAST_RUNNING_RISE 0.03
#define BLOCKED_RISE 0.4

/* A function with a smaller part of the weight than this gets no series. */
#define LEAST_FUNCTION_PART 4096

#define STATE_BIT(state) (1U << (state))
#define ANY_STATE (~0U)

struct span_search {
	const struct time_grid *grid;
	struct time_spans *found;
	float *lengths; /* of the steps */
	double grain;	/* the weight of a running sample */
};

/* What a series is of. */
struct series_subject {
	enum span_kind kind;
	uint32_t track;
	size_t first_step;
};

static double total_of(const float *values, size_t count)
{
	double total = 0;

	while (count--)
		total += values[count];
	return total;
}

/* A share also rises when other threads rest, and then the function itself has no more to do. */
static bool has_more_work(const struct time_grid *grid, const struct ratio_series *series,
			  const struct stretch *stretch, const struct time_span *span)
{
	double inside = total_of(series->part + stretch->first, stretch->end - stretch->first);
	double outside = total_of(series->part, series->count) - inside;
	double length = (double)(span->to - span->from);

	return inside * ((double)(grid->to - grid->from) - length) >
	       LEAST_WORK_FACTOR * outside * length;
}

static void add_stretches(const struct span_search *search, const struct series_subject *subject,
			  const struct ratio_series *series, double usual, double bound)
{
	AUTO_ARRAY struct stretches stretches = {0};

	series_find_stretches(series, usual, bound, &stretches);
	array_for_each(stretch, &stretches) {
		struct time_span span = {
			subject->kind,
			time_grid_step_start(search->grid, subject->first_step + stretch->first),
			time_grid_step_start(search->grid, subject->first_step + stretch->end),
			subject->track,
			.strength = stretch->excess / series->grain,
			.is_alone = stretch->is_alone,
		};

		if (span.kind == SPAN_STALL
			    ? span.to - span.from >= SHORTEST_STALL
			    : span.to - span.from >= SHORTEST_SPIKE &&
				      has_more_work(search->grid, series, stretch, &span))
			array_push(search->found, span);
	}
}

static float *sum_tracks(const struct time_grid *grid, uint32_t only, unsigned states)
{
	float *sums = must_calloc(grid->steps, sizeof(*sums));

	for (uint32_t track = 0; track < grid->tracks.count; track++) {
		for (unsigned state = 0; state < STATE_COUNT; state++) {
			if ((only != ALL_TRACKS && only != track) || !(states & STATE_BIT(state)))
				continue;
			for (size_t i = 0; i < grid->steps; i++)
				sums[i] += (float)grid->tracks.items[track].weights[i][state];
		}
	}
	return sums;
}

/* Time spent wanting a CPU counts, so that getting more of one is no burst. */
static void find_bursts(const struct span_search *search)
{
	size_t steps = search->grid->steps;
	AUTO_FREE float *busy = sum_tracks(search->grid, ALL_TRACKS,
					   STATE_BIT(STATE_RUNNING) | STATE_BIT(STATE_RUNNABLE));
	struct ratio_series series = {busy, search->lengths, steps, search->grain};
	double usual = series_usual_ratio(&series);
	double mean = total_of(busy, steps) / total_of(search->lengths, steps);

	add_stretches(search, &(struct series_subject){SPAN_SPIKE, .track = ALL_TRACKS}, &series,
		      usual, fmax(BURST_FACTOR * usual, mean));
}

/* One of several threads may start late or end early. */
static void find_stalls(const struct span_search *search, uint32_t track)
{
	AUTO_FREE float *running = sum_tracks(search->grid, track, STATE_BIT(STATE_RUNNING));
	size_t first = 0, end = search->grid->steps;

	while (track != ALL_TRACKS && first + 1 < end && !running[first])
		first++;
	while (track != ALL_TRACKS && first + 1 < end && !running[end - 1])
		end--;

	struct ratio_series series = {running + first, search->lengths + first, end - first,
				      search->grain};
	double usual = series_usual_ratio(&series);

	if (usual > 0)
		add_stretches(search, &(struct series_subject){SPAN_STALL, track, first}, &series,
			      usual, STALL_FACTOR * usual);
}

struct function_over_time {
	uint64_t weight;
	float *weights;
};

struct function_over_time_list {
	struct function_over_time *items;
	size_t count, capacity;
};

/* With a `least` weight, it fills the series of the functions that an earlier call found so heavy.
 */
static void weigh_steps(const struct time_grid *grid, uint32_t track, enum thread_state state,
			uint64_t least, struct function_over_time_list *functions)
{
	AUTO_STACK_FUNCTIONS struct stack_functions list = {0};

	array_for_each(tally, &grid->profile->tallies) {
		if (tally->event != grid->event || tally_state(tally) != state ||
		    (track != ALL_TRACKS && grid->track_of_thread[tally->thread] != track))
			continue;
		stack_functions_list(&list, grid->profile, tally->stack);
		array_for_each(id, &list.ids) {
			if (*id >= functions->count)
				array_extend(functions, (size_t)*id + 1);

			struct function_over_time *function = &functions->items[*id];

			function->weight += least ? 0 : tally->weight;
			if (!least || function->weight < least)
				continue;
			if (!function->weights)
				function->weights = must_calloc(grid->steps, sizeof(float));
			function->weights[time_grid_step_at(grid, tally->slice)] +=
				(float)tally->weight;
		}
	}
}

/* Running functions as a share of all that runs, or a track's waiting ones as a share of it. */
static void find_functions(const struct span_search *search, uint32_t track, double rise)
{
	const struct time_grid *grid = search->grid;
	bool runs = track == ALL_TRACKS;
	enum thread_state state = runs ? STATE_RUNNING : STATE_BLOCKED;
	AUTO_FREE float *whole = sum_tracks(grid, track, runs ? STATE_BIT(state) : ANY_STATE);
	AUTO_ARRAY struct function_over_time_list functions = {0};
	double least = total_of(whole, grid->steps) / LEAST_FUNCTION_PART;

	weigh_steps(grid, track, state, 0, &functions);
	weigh_steps(grid, track, state, (uint64_t)least + 1, &functions);
	array_for_each(function, &functions) {
		AUTO_FREE float *part = function->weights;
		struct ratio_series series = {part, whole, grid->steps,
					      runs ? search->grain : NS_PER_MS};
		double usual = part ? series_usual_ratio(&series) : 1;
		double bound = usual + fmax(rise, fmin(usual, 1 - usual) / 2);

		if (bound < 1)
			add_stretches(search,
				      &(struct series_subject){runs ? SPAN_SPIKE : SPAN_STALL,
							       .track = track},
				      &series, usual, bound);
	}
}

/* The share of the work that a typical busy thread has. */
static double share_of_one_thread(const struct time_grid *grid)
{
	double total = 0, squares = 0;

	array_for_each(track, &grid->tracks) {
		double running = (double)track->totals[STATE_RUNNING];

		total += running;
		squares += running * running;
	}
	return total > 0 ? squares / (total * total) : 1;
}

static double find_grain(const struct time_grid *grid)
{
	double weight = 0, squares = 0;

	array_for_each(tally, &grid->profile->tallies) {
		if (tally->event == grid->event && tally_state(tally) == STATE_RUNNING) {
			weight += (double)tally->weight;
			squares += tally->weight_squares;
		}
	}
	return weight > 0 ? squares / weight : NS_PER_MS;
}

void find_candidate_spans(const struct time_grid *grid, struct time_spans *found)
{
	AUTO_FREE float *lengths = must_calloc(grid->steps, sizeof(*lengths));
	struct span_search search = {grid, found, lengths, find_grain(grid)};

	for (size_t i = 0; i < grid->steps; i++)
		lengths[i] =
			(float)(time_grid_step_start(grid, i + 1) - time_grid_step_start(grid, i));
	find_functions(&search, ALL_TRACKS,
		       fmax(RUNNING_RISE * share_of_one_thread(grid), LEAST_RUNNING_RISE));
	find_bursts(&search);
	find_stalls(&search, ALL_TRACKS);
	for (uint32_t i = 0; i < grid->tracks.count; i++) {
		const struct track *track = &grid->tracks.items[i];

		if (track->threads > 1)
			continue;
		find_stalls(&search, i);
		if (track->totals[STATE_BLOCKED])
			find_functions(&search, i, BLOCKED_RISE);
	}
}
