#include "profile/activity.h"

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
static void cover_run(struct activity *activity, const struct run *run, uint64_t run_start)
{
	static const struct filter everything;
	const struct filter *span = activity->profile->options->span ?: &everything;
	uint64_t kept = filter_kept_time(span, run_start, run->duration_ns);
	uint64_t from = span->from.ns;

	if (!kept || run->source == RUN_PERF || run->part || run->duration_chosen)
		return;
	if (span->from.kind == TIME_STAMP)
		from -= MIN(from, run_start);
	activity->from = MIN(activity->from, from);
	activity->to = MAX(activity->to, from + kept);
}

static void lay_out_steps(struct activity *activity, uint64_t least_step)
{
	const struct profile *profile = activity->profile;
	struct time_range range = profile_time_range(profile);

	activity->from = range.first;
	activity->to = range.last + (range.last < UINT64_MAX);
	if (profile->tallies.count) {
		uint32_t run = profile->tallies.items->run;

		cover_run(activity, &profile->recording->runs.items[run],
			  profile_run_start(profile, run));
	}
	activity->step = range.quantum;
	while (activity->step < least_step ||
	       activity_step_at(activity, activity->to - 1) >= MOST_TIME_SLICES)
		activity->step *= 2;
	activity->steps = activity_step_at(activity, activity->to - 1) + 1;
}

/* Fills `track_of_thread` with the tasks' ids plus one. */
static void find_tasks(struct activity *activity, struct intern_table *tasks)
{
	const struct recording *recording = activity->profile->recording;
	AUTO_FREE uint64_t *weights = must_calloc(recording->threads.count, sizeof(*weights));

	array_for_each(tally, &activity->profile->tallies) {
		if (tally->event != activity->event)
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
		activity->track_of_thread[tally->thread] = id + 1;
	}
}

static int compare_tasks(const void *left, const void *right)
{
	const struct active_task *a = left, *b = right;

	return COMPARE(b->running, a->running) ?: COMPARE(a->tid, b->tid);
}

static uint32_t add_track(struct activity *activity, const struct active_task *task)
{
	array_push(
		&activity->tracks,
		(struct track){task->name, task->pid, task->tid,
			       .weights = must_calloc(activity->steps,
						      sizeof(*activity->tracks.items->weights))});
	return activity->tracks.count - 1;
}

/* `tasks` has the busiest first. */
static void assign_tracks(struct activity *activity, struct active_task *tasks, size_t count,
			  size_t most)
{
	struct map by_name = {0};
	uint64_t running = 0;

	for (size_t i = 0; i < count; i++)
		running += tasks[i].running;
	for (struct active_task *task = tasks; task < tasks + count; task++) {
		size_t used = activity->tracks.count;
		uint64_t namesakes = map_get(&by_name, (uintptr_t)task->name);

		if (count <= most ||
		    (used + 2 < most && task->running > running / LEAST_OWN_PART)) {
			task->track = add_track(activity, task);
		} else if (namesakes) {
			task->track = namesakes - 1;
		} else if (used < most) {
			task->track = add_track(activity, task);
			map_set(&by_name, (uintptr_t)task->name, task->track + 1);
		} else {
			task->track = used - 1;
			array_last(&activity->tracks)->name = NULL;
		}
		activity->tracks.items[task->track].threads++;
	}
	map_free(&by_name, NULL);
}

static void find_tracks(struct activity *activity, size_t most)
{
	size_t threads = activity->profile->recording->threads.count;
	struct intern_table table =
		INTERN_TABLE(offsetof(struct active_task, name), sizeof(struct active_task));

	activity->track_of_thread = must_calloc(threads, sizeof(*activity->track_of_thread));
	find_tasks(activity, &table);

	struct active_task *tasks = table.items;
	AUTO_FREE uint32_t *track_of_task = must_calloc(table.count + 1, sizeof(*track_of_task));

	array_sort_items(tasks, table.count, sizeof(*tasks), compare_tasks);
	assign_tracks(activity, tasks, table.count, most);
	for (size_t i = 0; i < table.count; i++)
		track_of_task[tasks[i].id + 1] = tasks[i].track;
	for (size_t i = 0; i < threads; i++)
		activity->track_of_thread[i] = track_of_task[activity->track_of_thread[i]];
	intern_free(&table);
}

struct activity *activity_create(struct profile *profile, const struct activity_options *options)
{
	struct activity *activity = NEW(struct activity);

	activity->profile = profile;
	activity->event = options->event;
	lay_out_steps(activity, options->least_step);
	find_tracks(activity, options->most_tracks);
	array_for_each(tally, &profile->tallies) {
		if (tally->event != activity->event)
			continue;

		struct track *track =
			&activity->tracks.items[activity->track_of_thread[tally->thread]];

		track->totals[tally_state(tally)] += tally->weight;
		track->weights[activity_step_at(activity, tally->slice)][tally_state(tally)] +=
			tally->weight;
	}
	return activity;
}

void activity_destroy(struct activity *activity)
{
	if (!activity)
		return;
	array_for_each(track, &activity->tracks)
		free(track->weights);
	array_free(&activity->tracks);
	free(activity->track_of_thread);
	free(activity);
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
