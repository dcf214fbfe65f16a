#include "proved_read.h"

#include <string.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "base/procfs.h"

/* With proof, the memory at sp is compared only for what no scheduler tells: a new program. */
#define TOKEN_COMPARISON 256

struct attempt {
	const struct record *record;
	const struct subject *subject;
	const struct runtime_reader *runtime; /* or NULL */
	struct absence absence;
	uint64_t sp;
	size_t stack_size; /* from sp: what is compared with the copy, and what is wanted past it */
	uint64_t far_start;
	size_t far_size;
};

static bool find_sp(const struct raw_sample *sample, enum arch_id kernel, uint64_t *sp)
{
	const struct arch *arch = arch_of_process(kernel, sample->registers.word_size);
	struct registers registers;

	if (!arch || !arch->read_registers(&sample->registers, kernel, &registers))
		return false;
	*sp = registers.value[arch->sp];
	return true;
}

static void plan(struct attempt *attempt)
{
	const struct stack_wish *wish = &attempt->subject->wish;
	uint64_t sp = attempt->sp;

	attempt->stack_size = stack_wish_size(wish, sp, attempt->record->sample.stack.size);
	/* A handler's stack can be an array in a frame of the thread's own. */
	if (wish->under_signal && (!stack_wish_holds(wish, sp) || sp > wish->under_signal)) {
		attempt->far_start = wish->under_signal;
		attempt->far_size = (size_t)MIN(wish->top - wish->under_signal, wish->most);
	}
}

/* By the tid, since a process whose first thread has ended has no memory under its pid. */
static size_t read_memory(void *context, uint64_t address, void *bytes, size_t size)
{
	const struct attempt *attempt = context;

	return size ? read_process_memory(attempt->record->tid, address, bytes, size) : 0;
}

static size_t read_pieces(void *context, const struct iovec *here, const struct iovec *there,
			  size_t count)
{
	const struct attempt *attempt = context;
	ssize_t got = process_vm_readv((pid_t)attempt->record->tid, here, count, there, count, 0);

	return (size_t)MAX(got, 0);
}

static bool is_still_absent(void *context)
{
	const struct attempt *attempt = context;

	return switch_watch_is_still_absent(attempt->subject->watch, &attempt->absence);
}

static bool fill_letter(struct attempt *attempt, struct letter *letter)
{
	const struct stack_copy *copy = &attempt->record->sample.stack;
	const struct runtime_reader *runtime = attempt->runtime;
	size_t got = read_memory(attempt, attempt->sp, letter->room, attempt->stack_size);
	size_t compared = MIN(attempt->stack_size, copy->size);

	if (got < compared || (compared && memcmp(letter->room, copy->bytes, compared) != 0))
		return false;
	letter->read = (struct sample_read){.sp = attempt->sp};
	if (got > copy->size)
		letter->read.stack = (struct stack_copy){letter->room, got, attempt->stack_size};
	if (attempt->far_size)
		letter->read.far_stack =
			(struct far_stack){attempt->far_start, letter->room + got,
					   read_memory(attempt, attempt->far_start,
						       letter->room + got, attempt->far_size)};
	if (runtime && is_still_absent(attempt))
		runtime->copy(
			runtime->context, attempt->record,
			&(struct target_memory){read_memory, is_still_absent, attempt, read_pieces},
			&letter->notes);
	letter->read.notes = (struct payload){letter->notes.bytes, letter->notes.size};
	return is_still_absent(attempt);
}

/* NULL unless it is proved. */
static struct letter *make_read(struct read_place *place, struct attempt *attempt)
{
	struct letter *letter =
		mailbox_begin(place->mailbox, attempt->stack_size + attempt->far_size);

	if (!letter)
		return NULL;

	uint64_t before = letter->was_used ? 0 : clock_ns(CLOCK_THREAD_CPUTIME_ID);
	bool is_proved = fill_letter(attempt, letter);

	if (before)
		place->one_time_ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - before;
	letter->was_used = true;
	if (!is_proved)
		mailbox_discard(place->mailbox, TAKE(letter));
	return letter;
}

static bool wants_stack(const struct attempt *attempt)
{
	return attempt->far_size || attempt->stack_size > attempt->record->sample.stack.size;
}

/* Narrows the attempt to what the evidence allows. False if nothing is left. */
static bool fit_to_evidence(struct attempt *attempt, enum evidence evidence)
{
	size_t copy_size = attempt->record->sample.stack.size;

	if (evidence == EVIDENCE_PROOF) {
		if (!wants_stack(attempt))
			attempt->stack_size = MIN(copy_size, TOKEN_COMPARISON);
		return true;
	}
	/* Equal bytes near sp say nothing of the callers far from it. */
	attempt->stack_size = copy_size;
	attempt->far_size = 0;
	return evidence == EVIDENCE_TIMING && attempt->runtime;
}

void read_sampled_thread(struct read_place *place, const struct record *sample,
			 const struct subject *subject)
{
	struct attempt attempt = {.record = sample, .subject = subject};
	const struct runtime_reader *runtime = subject->runtime;

	if (!find_sp(&sample->sample, place->kernel, &attempt.sp))
		return;
	plan(&attempt);
	if (runtime && (!runtime->wants || runtime->wants(runtime->context, sample)))
		attempt.runtime = runtime;

	/* Every sample tells how the kernel switches. */
	enum evidence evidence =
		switch_watch_find_absence(subject->watch, sample->time, &attempt.absence)
			? wake_up_judge(&place->wake_up, sample->tid, sample->time,
					attempt.absence.since)
			: EVIDENCE_NONE;

	if (!attempt.runtime && !wants_stack(&attempt))
		return;

	struct letter *letter =
		fit_to_evidence(&attempt, evidence) ? make_read(place, &attempt) : NULL;

	place->failures = letter ? 0 : place->failures + 1;
	if (!letter)
		return;
	letter->time = sample->time;
	letter->tid = sample->tid;
	mailbox_post(place->mailbox, &place->letters, letter);
}
