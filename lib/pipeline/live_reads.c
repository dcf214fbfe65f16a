#include "live_reads.h"

#include <linux/perf_event.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "priority.h"
#include "stack_wishes.h"

#define READER_STACK (256U << 10)
#define EXPIRY_INTERVAL (10 * NS_PER_MS)
#define NOTABLE_MISSES 100
#define NOTABLE_PART 10

/*
 * Every sample pays for a reader that is awake, so a few cut chains, as at start-up, wake none. The
 * urge rises by this with each sample that needs a read, and sinks by one with any other.
 */
#define URGE_OF_NEED 200
#define URGE_TO_WAKE (4 * URGE_OF_NEED)

/* A thread that has needed a read. */
struct needy_thread {
	struct stack_need stack, waiting_stack;
	uint64_t asked_time; /* when it was first asked to be read */
};

struct followed_process {
	uint64_t known_time, since; /* of the record that told; of the first read */
	bool wants_every_sample;
	bool has_run; /* a program may map an interpreter and never use it */
};

struct live_reads {
	struct capture *capture;
	bool extends_stacks, has_read;
	struct sample_readers *readers; /* NULL until one is needed */
	struct map threads, followed;
	unsigned urge;
	uint64_t expired_time;
	uint64_t needed, left_out, too_early, unproved;

	/* The sample in hand. */
	struct raw_sample sample;
	struct read_result result;
};

static bool can_read(const struct capture_info *info, const struct sampling_options *asked)
{
	return info->stack_copy_size && info->monotonic_clock &&
	       asked->call_graph != CALL_GRAPH_DWARF;
}

bool live_reads_extend_stacks(const struct capture_info *info, const struct sampling_options *asked)
{
	return can_read(info, asked) && asked->call_graph == CALL_GRAPH_AUTO &&
	       !asked->stack_copy_size;
}

struct live_reads *live_reads_create(struct capture *capture, const struct sampling_options *asked)
{
	const struct capture_info *info = capture_info(capture);

	if (!can_read(info, asked))
		return NULL;

	struct live_reads *reads = NEW(struct live_reads);

	reads->capture = capture;
	reads->result.stands_for = 1;
	reads->extends_stacks = live_reads_extend_stacks(info, asked);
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

void live_reads_follow(struct live_reads *reads, const struct record *cause,
		       struct runtime_reader runtime)
{
	struct followed_process *process =
		map_get_pointer(&reads->followed, cause->pid) ?: NEW(struct followed_process);

	map_set_pointer(&reads->followed, cause->pid, process);
	sample_readers_follow(readers_of(reads), cause->pid, runtime);
	*process = (struct followed_process){cause->time, clock_ns(CLOCK_MONOTONIC),
					     .wants_every_sample = !runtime.wants};
	sample_readers_keep_awake(reads->readers, NO_CPU);
}

void live_reads_note_interpreter_ran(struct live_reads *reads, uint32_t pid)
{
	struct followed_process *process = map_get_pointer(&reads->followed, pid);

	if (process)
		process->has_run = true;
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

	const struct followed_process *process = map_get_pointer(&reads->followed, record->pid);

	reads->sample = record->sample;
	reads->sample.far_stack = read->far_stack;
	if (read->stack.size)
		reads->sample.stack = read->stack;
	/* Readers run ahead of this thread, so earlier notes are for the program before an exec. */
	if (process && record->time > process->since)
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

static bool is_urgent(unsigned *urge, bool is_needed)
{
	*urge = is_needed ? MIN(*urge + URGE_OF_NEED, 2 * URGE_TO_WAKE) : *urge - (*urge > 0);
	return *urge > URGE_TO_WAKE;
}

static bool needs_runtime(const struct followed_process *process, struct walk_outcome outcome)
{
	return process && (process->wants_every_sample || outcome.left_goroutine);
}

/* Asks for the thread's next samples to be read, if this one needed that. */
static bool note_need(struct live_reads *reads, const struct record *record,
		      const struct followed_process *process, struct walk_outcome outcome)
{
	const struct sample_read *read = reads->result.read;
	bool needs_stack =
		reads->extends_stacks && stack_needed_read(&record->sample, read, outcome);

	needs_stack &= is_urgent(&reads->urge, needs_stack) || process;
	if (!needs_stack && !needs_runtime(process, outcome))
		return false;

	struct sample_readers *readers = readers_of(reads);
	struct needy_thread *thread = thread_of(reads, record->tid);

	reads->has_read |= read != NULL;
	if (needs_stack && stack_need_update(&thread->stack, record->tid, read, outcome,
					     sample_readers_largest_read(readers)))
		sample_readers_wish(readers, record->tid, thread->stack.wish);
	sample_readers_keep_awake(readers, record->cpu);
	if (!thread->asked_time)
		thread->asked_time = needs_stack ? clock_ns(CLOCK_MONOTONIC) : process->since;
	return true;
}

/* Such samples are counted on to be exact, and one cannot stand for another. */
static bool counts_occurrences(const struct live_reads *reads, uint32_t index)
{
	const struct event *event = &capture_info(reads->capture)->events[index];

	return event->period && !event->counts_ns &&
	       (event->type == PERF_TYPE_SOFTWARE || event->type == PERF_TYPE_TRACEPOINT);
}

/* A rest leaves these out and others weigh more, so the answer must not depend on a read. */
static bool would_be_read(const struct live_reads *reads, const struct record *record,
			  const struct followed_process *process, struct walk_outcome outcome)
{
	if (needs_runtime(process, outcome))
		return true;
	return reads->extends_stacks &&
	       (outcome.took_kernel_chain ||
		stack_needed_read(&record->sample, reads->result.read, outcome));
}

bool live_reads_end_sample(struct live_reads *reads, const struct record *record,
			   struct walk_outcome outcome, uint64_t *period)
{
	const struct followed_process *process = map_get_pointer(&reads->followed, record->pid);

	if (process && !process->has_run)
		process = NULL;

	bool is_needed = note_need(reads, record, process, outcome);
	struct needy_thread *thread = map_get_pointer(&reads->threads, record->tid);

	if (!thread)
		return true;

	bool is_thinned = would_be_read(reads, record, process, outcome) && reads->has_read &&
			  !counts_occurrences(reads, record->event);
	bool is_kept = !is_thinned || reads->result.stands_for > 0;

	if (is_thinned)
		*period = (uint64_t)((double)*period * reads->result.stands_for + 0.5);
	reads->needed += is_needed || !is_kept;
	reads->left_out += !is_kept;
	if (is_needed && is_kept && !reads->result.read)
		++*(record->time < thread->asked_time ? &reads->too_early : &reads->unproved);
	return is_kept;
}

const struct stack_wish *live_reads_wish_for_wait(struct live_reads *reads, uint32_t tid,
						  struct walk_outcome outcome)
{
	if (!reads->extends_stacks || outcome.end != STACK_COPY_ENDED)
		return NULL;

	struct stack_need *need = &thread_of(reads, tid)->waiting_stack;
	uint64_t top = need->wish.top;

	stack_need_update(need, tid, NULL, outcome, sample_readers_largest_read(readers_of(reads)));
	return need->wish.top != top ? &need->wish : NULL;
}

void live_reads_note(struct live_reads *reads, const struct record *record)
{
	bool is_exec = record->type == RECORD_COMM && record->comm.is_exec;

	if (!reads->readers || (record->type != RECORD_EXIT && !is_exec))
		return;
	free(map_get_pointer(&reads->threads, record->tid));
	map_set(&reads->threads, record->tid, 0);
	sample_readers_leave_thread(reads->readers, record->tid);

	struct followed_process *process = map_get_pointer(&reads->followed, record->pid);

	/* It may be followed already for the program that this exec starts. */
	if (record->tid != record->pid || !process || process->known_time > record->time)
		return;
	free(process);
	map_set(&reads->followed, record->pid, 0);
	sample_readers_leave_process(reads->readers, record->pid);
}

static bool is_notable(uint64_t missed, uint64_t tried)
{
	return missed >= NOTABLE_MISSES && missed * NOTABLE_PART > tried;
}

void live_reads_account(const struct live_reads *reads, struct warnings *warnings)
{
	uint64_t tried = reads->needed - reads->left_out;

	if (reads->left_out > tried)
		WARN(warnings, reads_thinned, FIGURE(kept, tried), FIGURE(needed, reads->needed));
	if (is_notable(reads->too_early, tried))
		WARN(warnings, reads_late, FIGURE(missed, reads->too_early), FIGURE(tried, tried));
	if (is_notable(reads->unproved, tried))
		WARN(warnings, reads_unproved, FIGURE(missed, reads->unproved),
		     FIGURE(tried, tried), FIGURE(is_root, !geteuid()));
}

void live_reads_destroy(struct live_reads *reads)
{
	if (reads->readers)
		sample_readers_destroy(reads->readers);
	map_free(&reads->threads, free);
	map_free(&reads->followed, free);
	free(reads);
}
