/* What the threads did over time. Times are offsets from the start of the run, as --time +A has. */
#pragma once

#include "profile/profile.h"

/* One thread, or several that are too small or too many for a track each. */
struct track {
	const char *name;  /* NULL if its threads have different names */
	uint32_t pid, tid; /* if it is one thread */
	uint32_t threads;
	uint64_t totals[STATE_COUNT];
	uint64_t (*weights)[STATE_COUNT]; /* for each step */
};

struct activity {
	struct profile *profile;
	uint32_t event;
	uint64_t from, to;
	uint64_t step; /* each begins at a multiple of it, so the first and last can be shorter */
	size_t steps;
	ARRAY(struct track) tracks; /* the busiest first */
	uint32_t *track_of_thread;
};

struct activity_options {
	uint32_t event;
	size_t most_tracks;
	uint64_t least_step;
};

/* `profile` was made with `fits_time_quantum`. */
struct activity *activity_create(struct profile *profile, const struct activity_options *options);
void activity_destroy(struct activity *activity);
DEFINE_AUTO(activity)

/* A sample of an event that has no states is of a running thread. */
static inline enum thread_state tally_state(const struct tally *tally)
{
	return tally->state ?: STATE_RUNNING;
}

static inline size_t activity_step_at(const struct activity *activity, uint64_t time)
{
	return time / activity->step - activity->from / activity->step;
}

/* Of the step after the last, it is the end. */
static inline uint64_t activity_step_start(const struct activity *activity, size_t step)
{
	if (step >= activity->steps)
		return activity->to;
	return MAX(activity->from, (activity->from / activity->step + step) * activity->step);
}

/* "worker (12)", "cc1 (40 threads)" or "7 other threads". The caller frees it. */
char *track_label(const struct track *track);
