/*
 * Makes the event `wall-clock`, the run's first, from a live run's records in time order: samples
 * whose periods add up to each thread's life.
 */
#pragma once

#include "capture/capture.h"
#include "wait_stacks.h"

struct wall_clock;

struct wall_clock *wall_clock_create(struct recording *recording, struct machine *machine,
				     const struct capture_info *info, struct stack_source source,
				     struct sample_sink sink);

/* For every record, before anything else is done with it: this can void the recording's ids. */
struct error *wall_clock_note(struct wall_clock *wall, const struct record *record);

/* For a sample of the CPU clock, in place of the sink. */
struct error *wall_clock_take(struct wall_clock *wall, const struct record *record,
			      const struct sample *sample);

/* Now and then, or if it is `urgent`, tells of the waits that have gone on until `time`. */
struct error *wall_clock_tick(struct wall_clock *wall, uint64_t time, bool is_urgent);

/* Warns of what went unseen. */
void wall_clock_account(const struct wall_clock *wall);

/* As the stages' calls of these names. */
void wall_clock_mark_modules(const struct wall_clock *wall, bool *keep);
void wall_clock_forget_stacks(struct wall_clock *wall);

void wall_clock_destroy(struct wall_clock *wall);
