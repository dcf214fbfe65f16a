/* A thread that does nothing but empty the rings into a bounded queue. */
#pragma once

#include "budget.h"

struct record_batch {
	ARRAY(struct record *) records; /* the taker frees them */
	uint64_t settled;		/* no later record is older */
	uint64_t settled_at;		/* about the same moment, on the monotonic clock */
	bool is_last;
};

struct drainer;

struct error *drainer_create(struct capture *capture, struct budget *budget,
			     struct drainer **drainer);

/*
 * Waits for a pass over the rings, and replaces `batch`, whose records must have been taken over.
 * `held` is the size of those that the caller still holds, which count against the bound.
 */
struct error *drainer_take(struct drainer *drainer, size_t held, struct record_batch *batch);

/* For the thread that has been taking, before it ends. */
void drainer_leave(struct drainer *drainer);

/* Samples of an event for which the queue had no room at all. */
uint64_t drainer_lost(struct drainer *drainer, uint32_t event);

/* Once it has stopped: whether the recorder got too little of a CPU. */
bool drainer_has_starved(const struct drainer *drainer);

/* Makes one last pass, and ends the thread. */
void drainer_stop(struct drainer *drainer);

void drainer_destroy(struct drainer *drainer);
