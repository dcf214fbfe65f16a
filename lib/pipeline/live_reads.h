/*
 * Decides which threads' memory is read at their samples, gives each sample its read, and keeps the
 * weights right where reads are too dear for every sample. Until a chain is cut or a process is
 * followed, it does nothing.
 */
#pragma once

#include "capture/sample_readers.h"
#include "stack_builder.h"

struct live_reads;

/* NULL if this capture can have none. `asked` is as the user gave it. */
struct live_reads *live_reads_create(struct capture *capture, const struct sampling_options *asked);

bool live_reads_extend_stacks(const struct capture_info *info,
			      const struct sampling_options *asked);

/* The process of a record, until it ends or executes another program after that. */
void live_reads_follow(struct live_reads *reads, const struct record *cause,
		       struct runtime_reader runtime);
bool live_reads_is_following(const struct live_reads *reads, uint32_t pid);

/* Until a chain has shown that, none of its samples is left out, and the readers soon sleep. */
void live_reads_note_interpreter_ran(struct live_reads *reads, uint32_t pid);

/* The record's sample, with whatever was read for it. It lasts until the next call. */
const struct raw_sample *live_reads_begin_sample(struct live_reads *reads,
						 const struct record *record);

/* After that sample's walk. False if it is to be left out; others then get a larger `period`. */
bool live_reads_end_sample(struct live_reads *reads, const struct record *record,
			   struct walk_outcome outcome, uint64_t *period);

/* After the walk of a waiting thread's stack: what to read of it, if that has changed. */
const struct stack_wish *live_reads_wish_for_wait(struct live_reads *reads, uint32_t tid,
						  struct walk_outcome outcome);

/* For every other record. */
void live_reads_note(struct live_reads *reads, const struct record *record);

/* Says what was left out or could not be proved. */
void live_reads_account(const struct live_reads *reads, struct warnings *warnings);

void live_reads_destroy(struct live_reads *reads);
