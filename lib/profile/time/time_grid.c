#include "profile/time_grid.h"

#include <inttypes.h>

#include "base/text.h"
#include "profile/filter.h"

/* Among too many threads, one with a smaller part of the work than this joins its namesakes. */
#define LEAST_OWN_PART 50

/* A thread under all of its names. */
struct active_task {
	uint32_t pid, tid;
	/* The key ends here. */
	const char *name;
	uint64_t name_weight, running;
	uint32_t id, track;
};

/* A run that sleeps at its start or end has no samples there. */
static void cover_run(struct time_grid *grid, const struct run *run, uint64_t run_start)
{
	static const struct filter everything;
	const struct filter *span = grid->profile->options->span ?: &everything;
	uint64_t kept = filter_kept_time(span, run_start, run->duration_ns);
	uint64_t from = span->from.ns;

	if (!kept || run->source == RUN_PERF || run->part || run->duration_chosen)
		return;
	if (span->from.kind == TIME_STAMP)
		from -= MIN(from, run_start);
	grid->from = MIN(grid->from, from);
	grid->to = MAX(grid->to, from + kept);
}

static void lay_out_steps(struct time_grid *grid, uint64_t least_step)
{
	const struct profile *profile = grid->profile;
	struct time_range range = profile_time_range(profile);

	grid->from = range.first;
	grid->to = range.last + (range.last < UINT64_MAX);
	if (profile->tallies.count) {
		uint32_t run = profile->tallies.items->run;

		cover_run(grid, &profile->recording->runs.items[run],
			  profile_run_start(profile, run));
	}
	grid->step = range.quantum;
	while (grid->step < least_step || time_grid_step_at(grid, grid->to - 1) >= MOST_TIME_SLICES)
		grid->step *= 2;
	grid->steps = time_grid_step_at(grid, grid->to - 1) + 1;
}

/* Fills `track_of_thread` with the tasks' ids plus one. */
static void find_tasks(struct time_grid *grid, struct intern_table *tasks)
{
	const struct recording *recording = grid->profile->recording;
	AUTO_FREE uint64_t *weights = must_calloc(recording->threads.count, sizeof(*weights));

	array_for_each(tally, &grid->profile->tallies) {
		if (tally->event != grid->event)
			continue;

		const struct thread *thread = recording_thread(recording, tally->thread);
		uint32_t id = intern(tasks,
				     &(struct active_task){.pid = thread->pid, .tid = thread->tid});
		struct active_task *task = intern_item(tasks, id);

		task->id = id;
		task->running += tally_state(tally) == STATE_RUNNING ? tally->weight : 0;
		weights[tally->thread] += tally->weight;
		if (weights[tally->thread] >= task->name_weight) {
			task->name_weight = weights[tally->thread];
			task->name = thread->comm ?: "[unknown]";
		}
		grid->track_of_thread[tally->thread] = id + 1;
	}
}

static int compare_tasks(const void *left, const void *right)
{
	const struct active_task *a = left, *b = right;

	return COMPARE(b->running, a->running) ?: COMPARE(a->tid, b->tid);
}

static uint32_t add_track(struct time_grid *grid, const struct active_task *task)
{
	array_push(&grid->tracks,
		   (struct track){task->name, task->pid, task->tid,
				  .weights = must_calloc(grid->steps,
							 sizeof(*grid->tracks.items->weights))});
	return grid->tracks.count - 1;
}

/* `tasks` has the busiest first. */
static void assign_tracks(struct time_grid *grid, struct active_task *tasks, size_t count,
			  size_t most)
{
	struct map by_name = {0};
	uint64_t running = 0;

	for (size_t i = 0; i < count; i++)
		running += tasks[i].running;
	for (size_t i = 0; i < count; i++) {
		struct active_task *task = &tasks[i];
		size_t used = grid->tracks.count;
		uint64_t namesakes = map_get(&by_name, (uintptr_t)task->name);

		if (count <= most ||
		    (used + 2 < most && task->running > running / LEAST_OWN_PART)) {
			task->track = add_track(grid, task);
		} else if (namesakes) {
			task->track = namesakes - 1;
		} else if (used < most) {
			task->track = add_track(grid, task);
			map_set(&by_name, (uintptr_t)task->name, task->track + 1);
		} else {
			task->track = used - 1;
			array_last(&grid->tracks)->name = NULL;
		}
		grid->tracks.items[task->track].threads++;
	}
	map_free(&by_name, NULL);
}

static void find_tracks(struct time_grid *grid, size_t most)
{
	size_t threads = grid->profile->recording->threads.count;
	struct intern_table table =
		INTERN_TABLE(offsetof(struct active_task, name), sizeof(struct active_task));

	grid->track_of_thread = must_calloc(threads, sizeof(*grid->track_of_thread));
	find_tasks(grid, &table);

	struct active_task *tasks = table.items;
	AUTO_FREE uint32_t *track_of_task = must_calloc(table.count + 1, sizeof(*track_of_task));

	array_sort_items(tasks, table.count, sizeof(*tasks), compare_tasks);
	assign_tracks(grid, tasks, table.count, most);
	for (size_t i = 0; i < table.count; i++)
		track_of_task[tasks[i].id + 1] = tasks[i].track;
	for (size_t i = 0; i < threads; i++)
		grid->track_of_thread[i] = track_of_task[grid->track_of_thread[i]];
	intern_free(&table);
}

struct time_grid *time_grid_create(struct profile *profile, const struct time_grid_options *options)
{
	struct time_grid *grid = NEW(struct time_grid);

	grid->profile = profile;
	grid->event = options->event;
	lay_out_steps(grid, options->least_step);
	find_tracks(grid, options->most_tracks);
	array_for_each(tally, &profile->tallies) {
		if (tally->event != grid->event)
			continue;

		struct track *track = &grid->tracks.items[grid->track_of_thread[tally->thread]];

		track->totals[tally_state(tally)] += tally->weight;
		track->weights[time_grid_step_at(grid, tally->slice)][tally_state(tally)] +=
			tally->weight;
	}
	return grid;
}

void time_grid_destroy(struct time_grid *grid)
{
	if (!grid)
		return;
	array_for_each(track, &grid->tracks)
		free(track->weights);
	array_free(&grid->tracks);
	free(grid->track_of_thread);
	free(grid);
}

char *track_label(const struct track *track)
{
	if (!track->name)
		return must_asprintf("%s other threads", format_count(track->threads).text);
	if (track->threads > 1)
		return must_asprintf("%s (%s threads)", track->name,
				     format_count(track->threads).text);
	return must_asprintf("%s (%" PRId32 ")", track->name, (int32_t)track->tid);
}
