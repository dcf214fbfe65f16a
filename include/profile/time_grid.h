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

struct time_grid {
	struct profile *profile;
	uint32_t event;
	uint64_t from, to;
	uint64_t step; /* each begins at a multiple of it, so the first and last can be shorter */
	size_t steps;
	ARRAY(struct track) tracks; /* the busiest first */
	uint32_t *track_of_thread;
};

struct time_grid_options {
	uint32_t event;
	size_t most_tracks;
	uint64_t least_step;
};

/* `profile` was made with `fits_time_quantum`. */
struct time_grid *time_grid_create(struct profile *profile,
				   const struct time_grid_options *options);
void time_grid_destroy(struct time_grid *grid);
DEFINE_AUTO(time_grid)

/* A sample of an event that has no states is of a running thread. */
static inline enum thread_state tally_state(const struct tally *tally)
{
	return tally->state ?: STATE_RUNNING;
}

static inline size_t time_grid_step_at(const struct time_grid *grid, uint64_t time)
{
	return time / grid->step - grid->from / grid->step;
}

/* Of the step after the last, it is the end. */
static inline uint64_t time_grid_step_start(const struct time_grid *grid, size_t step)
{
	if (step >= grid->steps)
		return grid->to;
	return MAX(grid->from, (grid->from / grid->step + step) * grid->step);
}

/* "worker (12)", "cc1 (40 threads)" or "7 other threads". The caller frees it. */
char *track_label(const struct track *track);
