#include "life.h"

#include "base/procfs.h"

/* Each CPU has its own clock for a thread, so a sample can come a few periods late. */
#define PERIODS_OF_SLACK 3

static uint32_t unseen_stack(struct lives *lives)
{
	return recording_add_stack(lives->recording, STACK_UNSEEN, 0);
}

static struct error *tell(struct lives *lives, const struct life *life, struct sample sample)
{
	sample.time = life->since;
	sample.cpu = life->cpu;
	sample.thread = machine_thread(lives->machine, life->pid, life->tid);
	return lives->sink.take(lives->sink.context, &sample);
}

static uint32_t thread_of_waker(struct lives *lives, uint32_t pid, uint32_t tid)
{
	if (lives_find(lives, tid))
		return machine_thread(lives->machine, pid, tid);
	if (!map_get(&lives->stranger_names, tid))
		map_set_pointer(&lives->stranger_names, tid,
				read_thread_name(pid, tid) ?: must_strdup(""));

	const char *name = map_get_pointer(&lives->stranger_names, tid);

	return recording_add_thread(lives->recording, pid, tid, *name ? name : NULL);
}

static uint32_t wait_of(struct lives *lives, const struct life *life)
{
	struct wait wait = {.what = life->what};

	if (life->holder_tid)
		wait.holder = machine_thread(lives->machine, life->pid, life->holder_tid);
	if (life->waker_tid)
		wait.waker = thread_of_waker(lives, life->waker_pid, life->waker_tid);
	return wait.what || wait.waker ? recording_add_wait(lives->recording, &wait) : 0;
}

struct error *life_advance(struct lives *lives, struct life *life, uint64_t time, bool goes_on)
{
	if (time <= life->since)
		return NULL;

	/* On an old kernel's own clock, the start is known only with the first record. */
	uint64_t length = life->since ? time - life->since : 0;
	struct sample sample = {.period = length, .state = life->state, .goes_on = goes_on};
	bool is_blocked = life->state == STATE_BLOCKED, is_seen = !lives->are_switches_lost;

	life->since = time;
	if (life->state == STATE_RUNNING || !length) {
		life->unsampled += length;
		lives->running_ns += length;
		return NULL;
	}
	if (is_seen && is_blocked)
		sample.wait = wait_of(lives, life);
	if (is_seen && held_stack_is_known(&life->stack)) {
		sample.stack = held_stack_id(&life->stack, lives->recording);
		return tell(lives, life, sample);
	}
	if (is_seen && is_blocked && !life->was_looked_at) {
		lives->unseen_waits += !goes_on;
		lives->unseen_ns += length;
	}
	sample.stack = unseen_stack(lives);
	return tell(lives, life, sample);
}

struct error *life_take_sample(struct lives *lives, struct life *life, const struct sample *sample)
{
	struct sample weighed = *sample;

	weighed.period = MIN(sample->period, life->unsampled);
	weighed.state = STATE_RUNNING;
	life->unsampled -= weighed.period;
	life->cpu = sample->cpu;
	if (weighed.period)
		TRY(lives->sink.take(lives->sink.context, &weighed));
	return life_tell_unsampled(lives, life, false);
}

struct error *life_tell_unsampled(struct lives *lives, struct life *life, bool all)
{
	if (life->unsampled <= (all ? 0 : PERIODS_OF_SLACK * lives->period_ns))
		return NULL;

	/* The next sample stands for the last period. */
	uint64_t length = life->unsampled - (all ? 0 : lives->period_ns);

	life->unsampled -= length;
	return tell(lives, life,
		    (struct sample){.period = length,
				    .state = STATE_RUNNING,
				    .stack = unseen_stack(lives)});
}

void life_clear_wait(struct life *life)
{
	life->stack.frames.count = 0;
	life->was_looked_at = false;
	life->holder_tid = life->waker_tid = 0;
	free(TAKE(life->departure));
	free(TAKE(life->what));
}

void life_destroy(void *life)
{
	life_clear_wait(life);
	held_stack_free(&((struct life *)life)->stack);
	free(life);
}
