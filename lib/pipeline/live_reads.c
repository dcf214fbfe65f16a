#include "live_reads.h"

#include <linux/perf_event.h>
#include <signal.h>

#include "base/clock.h"
#include "base/hash.h"
#include "priority.h"
#include "stack_wishes.h"

#define READER_STACK (256U << 10)
#define EXPIRY_INTERVAL (10 * NS_PER_MS)
/* Each thread misses a few before its reader is ready. */
#define NOTABLE_MISSES 100
#define NOTABLE_PART 10
/* Any thread may need a few reads, as when it first touches its stack's pages. */
#define INCIDENTAL_NEEDS 16
#define ONE_NEED 8 /* as many samples without one undo it */

/* A thread that has needed a read. */
struct needy_thread {
	struct stack_need stack;
	unsigned
		neediness; /* rises with each sample that needs a read, and sinks with the others */
	ARRAY(uint64_t) carried; /* by event: the periods of its samples in a rest */
};

struct live_reads {
	struct capture *capture;
	bool extends_stacks;
	struct sample_readers *readers; /* NULL until one is needed */
	struct map threads;
	struct map followed; /* since when, by pid */
	uint64_t expired_time;
	uint64_t needed, missed, left_out;

	/* The sample in hand. */
	struct raw_sample sample;
	struct read_result result;
};

struct live_reads *live_reads_create(struct capture *capture, const struct sampling_options *asked)
{
	const struct capture_info *info = capture_info(capture);

	if (!info->stack_copy_size || !info->monotonic_clock ||
	    asked->call_graph == CALL_GRAPH_DWARF)
		return NULL;

	struct live_reads *reads = NEW(struct live_reads);

	reads->capture = capture;
	reads->result.stands_for = 1;
	reads->extends_stacks = asked->reads_stacks;
	return reads;
}

static bool start_reader(pthread_t *thread, void *(*run)(void *), void *context)
{
	pthread_attr_t attributes;
	sigset_t all, usual;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &usual);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, READER_STACK);

	int code = pthread_create(thread, &attributes, run, context);

	pthread_attr_destroy(&attributes);
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	return !code;
}

static struct sample_readers *readers_of(struct live_reads *reads)
{
	if (!reads->readers)
		reads->readers = sample_readers_create(
			reads->capture,
			(struct reader_threads){start_reader, priority_run_promptly});
	return reads->readers;
}

void live_reads_follow(struct live_reads *reads, uint32_t pid, struct runtime_reader runtime)
{
	map_set(&reads->followed, pid, clock_ns(CLOCK_MONOTONIC));
	sample_readers_follow(readers_of(reads), pid, runtime);
}

bool live_reads_is_following(const struct live_reads *reads, uint32_t pid)
{
	return map_get(&reads->followed, pid);
}

const struct raw_sample *live_reads_begin_sample(struct live_reads *reads,
						 const struct record *record)
{
	if (!reads->readers)
		return &record->sample;
	if (record->time > reads->expired_time + EXPIRY_INTERVAL) {
		reads->expired_time = record->time;
		sample_readers_expire(reads->readers, record->time);
	}
	reads->result = sample_readers_find(reads->readers, record);

	const struct sample_read *read = reads->result.read;

	if (!read || record->sample.stack_dropped)
		return &record->sample;

	uint64_t followed_since = map_get(&reads->followed, record->pid);

	reads->sample = record->sample;
	reads->sample.far_stack = read->far_stack;
	if (read->stack.size)
		reads->sample.stack = read->stack;
	/* Readers run ahead of this thread, so earlier notes are for the program before an exec. */
	if (followed_since && record->time > followed_since)
		reads->sample.runtime_notes = read->notes;
	return &reads->sample;
}

static struct needy_thread *thread_of(struct live_reads *reads, uint32_t tid)
{
	struct needy_thread *thread = map_get_pointer(&reads->threads, tid);

	if (!thread) {
		thread = NEW(struct needy_thread);
		map_set_pointer(&reads->threads, tid, thread);
	}
	return thread;
}

/* Asks for the thread's next samples to be read, if this one needed that. */
static bool note_need(struct live_reads *reads, const struct record *record,
		      struct walk_outcome outcome)
{
	const struct sample_read *read = reads->result.read;
	bool needs_stack =
		reads->extends_stacks && stack_needed_read(&record->sample, read, outcome);

	if (!needs_stack && !live_reads_is_following(reads, record->pid))
		return false;

	struct sample_readers *readers = readers_of(reads);
	struct needy_thread *thread = thread_of(reads, record->tid);

	if (needs_stack && stack_need_update(&thread->stack, record->tid, read, outcome,
					     sample_readers_largest_read(readers)))
		sample_readers_wish(readers, record->tid, thread->stack.wish);
	sample_readers_keep_awake(readers, record->cpu);
	return true;
}

/*
 * A rest leaves out all samples of a thread that is being read, and not just the deep ones: else
 * the start of each deep phase would get their weight.
 */
static void carry_over_rest(struct live_reads *reads, const struct record *record, uint64_t *period)
{
	struct needy_thread *thread = map_get_pointer(&reads->threads, record->tid);

	if (!thread || (!thread->carried.count && !reads->result.read))
		return;
	array_extend(&thread->carried, (size_t)record->event + 1);

	uint64_t *carried = &thread->carried.items[record->event];

	*period += *carried;
	*carried = reads->result.was_resting ? *period : 0;
	if (reads->result.was_resting)
		reads->result.stands_for = 0;
}

/* Such samples are counted on to be exact, and one cannot stand for another. */
static bool counts_occurrences(const struct live_reads *reads, uint32_t index)
{
	const struct event *event = &capture_info(reads->capture)->events[index];

	return event->period && !event->counts_ns &&
	       (event->type == PERF_TYPE_SOFTWARE || event->type == PERF_TYPE_TRACEPOINT);
}

/* A thread whose chains are only now and then cut keeps all its samples, with those marked. */
static bool may_leave_out(struct live_reads *reads, const struct record *record, bool is_needed)
{
	struct needy_thread *thread = map_get_pointer(&reads->threads, record->tid);

	if (!thread || counts_occurrences(reads, record->event))
		return false;
	if (is_needed)
		thread->neediness =
			MIN(thread->neediness + ONE_NEED, 2 * INCIDENTAL_NEEDS * ONE_NEED);
	else if (thread->neediness)
		thread->neediness--;
	return thread->neediness > INCIDENTAL_NEEDS * ONE_NEED ||
	       live_reads_is_following(reads, record->pid);
}

bool live_reads_end_sample(struct live_reads *reads, const struct record *record,
			   struct walk_outcome outcome, uint64_t *period)
{
	bool is_needed = note_need(reads, record, outcome);

	if (!reads->readers)
		return true;
	if (!may_leave_out(reads, record, is_needed)) {
		reads->result.stands_for = 1;
		reads->result.was_resting = false;
	}
	carry_over_rest(reads, record, period);

	bool is_kept = reads->result.stands_for;

	*period *= reads->result.stands_for;
	reads->needed += is_needed || !is_kept;
	reads->left_out += !is_kept;
	reads->missed += is_needed && is_kept && !reads->result.read;
	return is_kept;
}

static void free_thread(void *pointer)
{
	struct needy_thread *thread = pointer;

	if (thread)
		array_free(&thread->carried);
	free(thread);
}

void live_reads_note(struct live_reads *reads, const struct record *record)
{
	bool is_exec = record->type == RECORD_COMM && record->comm.is_exec;

	if (!reads->readers || (record->type != RECORD_EXIT && !is_exec))
		return;
	free_thread(map_get_pointer(&reads->threads, record->tid));
	map_set(&reads->threads, record->tid, 0);
	sample_readers_leave_thread(reads->readers, record->tid);
	if (record->tid != record->pid)
		return;
	map_set(&reads->followed, record->pid, 0);
	sample_readers_leave_process(reads->readers, record->pid);
}

void live_reads_account(const struct live_reads *reads, struct warnings *warnings)
{
	uint64_t tried = reads->needed - reads->left_out;

	if (reads->left_out > tried)
		WARN(warnings, reads_thinned, FIGURE(kept, tried), FIGURE(needed, reads->needed));
	if (reads->missed >= NOTABLE_MISSES && reads->missed * NOTABLE_PART > tried)
		WARN(warnings, reads_unproved, FIGURE(missed, reads->missed), FIGURE(tried, tried));
}

void live_reads_destroy(struct live_reads *reads)
{
	if (reads->readers)
		sample_readers_destroy(reads->readers);
	map_free(&reads->threads, free_thread);
	map_free(&reads->followed, NULL);
	free(reads);
}
