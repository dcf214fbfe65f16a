/*
 * Reads a thread's memory as it was at a sample, without stopping or signalling it. A reader that
 * is pinned to the sample's CPU is woken by the sample, and so runs before the thread does again. A
 * read counts only with evidence of that; docs/stacks.md says what it is.
 *
 * One thread makes all these calls, with samples in time order.
 */
#pragma once

#include <pthread.h>

#include "capture/capture.h"
#include "capture/stack_wish.h"
#include "model/runtime_reader.h"

/* All of it is proved. */
struct sample_read {
	uint64_t sp;
	struct stack_copy stack; /* from `sp`; empty if the sample's own copy had it all */
	struct far_stack far_stack;
	struct payload notes;
};

/* What its CPU's reader did about a sample. */
struct read_result {
	const struct sample_read *read; /* or NULL */
	/* To keep the target's slowdown low, readers rest. 0 then, and over 1 between rests. */
	double stands_for;
};

struct sample_readers;

/* The caller decides how threads are made and scheduled. */
struct reader_threads {
	/* With all signals blocked; false if that fails. */
	bool (*start)(pthread_t *thread, void *(*run)(void *), void *context);
	void (*prepare)(void); /* a reader's first call */
};

/* Starts no thread and opens nothing yet. */
struct sample_readers *sample_readers_create(struct capture *capture,
					     struct reader_threads threads);

/* The largest `most`. */
size_t sample_readers_largest_read(const struct sample_readers *readers);

/* It lapses when the thread has had no read for some seconds. */
void sample_readers_wish(struct sample_readers *readers, uint32_t tid, struct stack_wish wish);
void sample_readers_leave_thread(struct sample_readers *readers, uint32_t tid);

void sample_readers_follow(struct sample_readers *readers, uint32_t pid,
			   struct runtime_reader runtime);
void sample_readers_leave_process(struct sample_readers *readers, uint32_t pid);

/* Call it for each sample that needed a read: a reader that gets none of these falls asleep. */
void sample_readers_keep_awake(struct sample_readers *readers, uint32_t cpu);

/* The read lasts until the next call. */
struct read_result sample_readers_find(struct sample_readers *readers, const struct record *sample);

/* Now and then: no sample before `time` is still to come. */
void sample_readers_expire(struct sample_readers *readers, uint64_t time);

/* Before the capture ends. */
void sample_readers_destroy(struct sample_readers *readers);
