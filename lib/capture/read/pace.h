/*
 * Keeps what one CPU's reader costs its target to a few percent. Dear reads are made for one sample
 * in so many, by count, which favours no phase of a program. Only where being woken is itself too
 * dear does the reader rest, by the clock.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Zeroed at first, but for `period_ns`. */
struct pace {
	uint64_t period_ns;	   /* between samples, on a busy CPU */
	uint64_t read_ns, wake_ns; /* recent averages */
	unsigned skipped, to_skip;
	uint64_t reads;
	uint64_t paid_time;
	int64_t credit_ns;
};

/* For each sample that wants a read: 0 to skip it, else how many samples it stands for. */
unsigned pace_choose(struct pace *pace);

/* After a read that went to its end. */
void pace_note_read(struct pace *pace, uint64_t cost_ns);

/* After each wake-up, with its cost apart from reads. Returns how long to rest. */
uint64_t pace_note_wake(struct pace *pace, uint64_t now, uint64_t cost_ns);
