/* How much memory a recorder may use, and how much of it is left for records that wait. */
#pragma once

#include "capture/capture.h"

/* The rest is the worker's own. */
struct budget {
	size_t total, asked_for_queue; /* the latter comes on top */
	size_t queue_limit, queued;    /* shared: use the functions below */
	size_t least_tables;	       /* what was left after the last forgetting */
	int statm;
};

/* `has_chosen_rings`: the user asked for the rings' size, and so for a queue to match. */
void budget_start(struct budget *budget, const struct capture_info *info, bool has_chosen_rings);

/* The most bytes of records that may wait. From any thread, as is the next. */
static inline size_t budget_queue_limit(const struct budget *budget)
{
	return __atomic_load_n(&budget->queue_limit, __ATOMIC_RELAXED);
}

/* Notes the bytes of the records that the worker has not taken yet. */
static inline void budget_note_queued(struct budget *budget, size_t bytes)
{
	__atomic_store_n(&budget->queued, bytes, __ATOMIC_RELAXED);
}

/*
 * Measures the process, and tells whether its tables must be forgotten. `apart` is the size of the
 * records that the worker holds, and of what the user asked to be kept.
 */
bool budget_is_exceeded(struct budget *budget, size_t apart);

/* After forgetting: hands the freed memory back. */
void budget_note_forgotten(struct budget *budget, size_t apart);

void budget_end(struct budget *budget);
