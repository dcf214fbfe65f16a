#include "proved_read.h"

#include <string.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "base/procfs.h"

/* No kernel on any machine was seen to be much quicker, so this needs no measuring. */
#define ALWAYS_PROMPT (40 * NS_PER_US)
#define NEVER_PROMPT (2 * NS_PER_MS)
#define DELAYS_TO_KNOW 8
/* Cold caches make the same path through the kernel this much slower. */
#define SPREAD 4

bool switch_delay_is_prompt(struct switch_delays *delays, uint64_t delay_ns)
{
	if (delay_ns > NEVER_PROMPT)
		return false;
	delays->shortest = delays->count ? MIN(delays->shortest, delay_ns) : delay_ns;
	delays->count += delays->count < DELAYS_TO_KNOW;
	return delay_ns <= ALWAYS_PROMPT ||
	       (delays->count == DELAYS_TO_KNOW && delay_ns <= SPREAD * delays->shortest);
}

struct attempt {
	const struct record *record;
	const struct subject *subject;
	struct absence absence;
	uint64_t sp;
	size_t stack_size; /* from sp: the sample's copy, and what is wanted past it */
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
	bool is_on_stack = sp >= wish->bottom && sp < wish->top;

	attempt->stack_size = MAX(attempt->record->sample.stack.size,
				  is_on_stack ? (size_t)MIN(wish->top - sp, wish->most) : 0);
	/* A handler's stack can be an array in a frame of the thread's own. */
	if (wish->under_signal && (!is_on_stack || sp > wish->under_signal)) {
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

static bool is_still_absent(void *context)
{
	const struct attempt *attempt = context;

	return switch_watch_is_still_absent(attempt->subject->watch, &attempt->absence);
}

static bool fill_letter(struct attempt *attempt, struct letter *letter)
{
	const struct stack_copy *copy = &attempt->record->sample.stack;
	const struct runtime_reader *runtime = attempt->subject->runtime;
	size_t got = read_memory(attempt, attempt->sp, letter->room, attempt->stack_size);

	if (got < copy->size || (copy->size && memcmp(letter->room, copy->bytes, copy->size) != 0))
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
		runtime->copy(runtime->context, attempt->record,
			      &(struct target_memory){read_memory, is_still_absent, attempt},
			      &letter->notes);
	letter->read.notes = (struct payload){letter->notes.bytes, letter->notes.size};
	return is_still_absent(attempt);
}

/* NULL unless it is proved. */
static struct letter *make_read(struct read_place *place, struct attempt *attempt)
{
	uint64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	struct letter *letter =
		mailbox_begin(place->mailbox, attempt->stack_size + attempt->far_size);

	if (!letter)
		return NULL;

	bool is_proved = fill_letter(attempt, letter);
	uint64_t cost = clock_ns(CLOCK_THREAD_CPUTIME_ID) - before;

	/* New pages are paid for once, and would thin out the reads for long after. */
	if (letter->was_used)
		pace_note_read(&place->pace, cost);
	letter->was_used = true;
	place->reading_ns += cost;
	if (!is_proved)
		mailbox_discard(place->mailbox, TAKE(letter));
	return letter;
}

void read_sampled_thread(struct read_place *place, const struct record *sample,
			 const struct subject *subject)
{
	struct attempt attempt = {.record = sample, .subject = subject};

	if (!find_sp(&sample->sample, place->kernel, &attempt.sp))
		return;
	plan(&attempt);

	/* Every sample tells how quick the kernel is. */
	bool left_at_once =
		switch_watch_find_absence(subject->watch, sample->time, &attempt.absence) &&
		switch_delay_is_prompt(&place->delays, attempt.absence.since - sample->time);

	if (!subject->runtime && !attempt.far_size &&
	    attempt.stack_size == sample->sample.stack.size)
		return;

	unsigned stands_for = pace_choose(&place->pace);
	struct letter *proved = stands_for && left_at_once ? make_read(place, &attempt) : NULL;
	struct letter *letter = proved ?: NEW(struct letter);

	place->failures = proved ? 0 : place->failures + (stands_for > 0);
	letter->from = letter->until = sample->time;
	letter->tid = sample->tid;
	letter->stands_for = stands_for;
	letter->is_proved = proved;
	mailbox_post(place->mailbox, &place->letters, letter);
}
