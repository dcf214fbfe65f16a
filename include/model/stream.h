/* What a run tells as it goes, in time order. Ids refer to the tables of a `struct recording`. */
#pragma once

#include "base/error.h"
#include "model/record.h"
#include "model/wait.h"

struct address_space;

/* What a sample needs to be unwound later. Its own stack then ends at the user pc. */
struct deferred_stack {
	const struct address_space *space;
	const struct raw_sample *raw; /* but for its period, data address and kernel chain */
};

struct sample {
	uint64_t time, period;
	uint32_t run, event, thread, cpu;
	uint32_t stack; /* never empty; its innermost location is the pc */

	/* Optional attributes, 0 where a sample lacks them. Each is a column of the format. */
	uint32_t data;			       /* the location of `data_address` */
	uint64_t data_address;		       /* at run time */
	const struct deferred_stack *deferred; /* borrowed; pipeline_read() passes none on */
	struct payload payload;		       /* borrowed */

	/* Of `wall-clock`, whose samples stand for the `period` that ends at `time`. */
	uint32_t wait; /* if it is blocked */
	uint8_t state; /* enum thread_state */
	bool goes_on;  /* in the thread's next sample; pipeline_read() joins such pieces */
};

static inline uint64_t sample_start(const struct sample *sample)
{
	uint64_t length = sample->state ? sample->period : 0;

	return length < sample->time ? sample->time - length : 0;
}

/* Recordings store these numbers. */
enum task_change {
	TASK_STARTED = 1,
	TASK_EXECUTED, /* the thread has its new program's name and arguments */
	TASK_ENDED,
	TASK_SWITCHED_IN,
	TASK_BLOCKED,	/* left its CPU, and was not said to be runnable */
	TASK_PREEMPTED, /* left its CPU, still runnable */
	TASK_CHANGE_COUNT
};

/* A thread that ran before the run began has no start, and one that outlived it no end. */
struct task_event {
	enum task_change change;
	uint64_t time;
	uint32_t run, thread, cpu;
	uint32_t parent_pid, parent_tid; /* of TASK_STARTED */
};

static inline bool task_event_is_switch(const struct task_event *event)
{
	return event->change >= TASK_SWITCHED_IN;
}

/* Where the stream goes. An error ends it. */
struct sample_sink {
	struct error *(*take)(void *context, const struct sample *sample);
	void *context;
	struct error *(*take_task)(void *context, const struct task_event *event); /* or NULL */
};

static inline struct error *sink_take_task(const struct sample_sink *sink,
					   const struct task_event *event)
{
	return sink->take_task ? sink->take_task(sink->context, event) : NULL;
}
