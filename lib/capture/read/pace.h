/*
 * Keeps what one CPU's reader costs its target to a few percent, by resting for a part of each
 * cycle. The other part has a random place in it, so every moment is as likely to be read, whatever
 * the rhythm of the target, and a sample there stands for the whole cycle's share.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In nanoseconds. The reader is awake from `start + offset`, going round at the cycle's end. */
struct duty_cycle {
	uint64_t start, length, offset, awake;
};

/* When the rest at that time ends; 0 if there is none. */
uint64_t duty_cycle_rest_end(const struct duty_cycle *cycle, uint64_t time);

/* How many samples one at that time stands for: 0 in a rest, and 1 outside the cycle. */
double duty_cycle_weight(const struct duty_cycle *cycle, uint64_t time);

/* Zeroed at first, but for `period_ns`. */
struct pace {
	uint64_t period_ns; /* between samples, on a busy CPU */
	/* Recent averages for a wake-up: the reader's CPU time, and the target's. */
	uint64_t cost_ns, target_ns;
	unsigned wakes; /* in those */
	struct duty_cycle cycle;
};

/* `awake_ns` is the time since the last wake-up or rest. */
void pace_note_wake(struct pace *pace, uint64_t awake_ns, uint64_t cost_ns);

/*
 * The target gives no samples while the reader has its CPU, so that time is no part of a cycle.
 * Returns whether one was put off.
 */
bool pace_leave_out(struct pace *pace, uint64_t from, uint64_t until);

/* Begins a cycle, and says so, if none covers `now` and reads are too dear without one. */
bool pace_begin_cycle(struct pace *pace, uint64_t now);
