#include "wake_up.h"

#include <fcntl.h>
#include <sched.h>

#include "base/clock.h"
#include "base/file.h"

/* No kernel on any machine was seen to be much quicker, so this needs no measuring. */
#define ALWAYS_PROMPT (40 * NS_PER_US)
#define NEVER_PROMPT (2 * NS_PER_MS)
#define GAPS_TO_KNOW 8
/* Cold caches make the same path through the kernel this much slower. */
#define SPREAD 4

/*
 * With lazy preemption, or no account of waits, most switches are prompt and none is proved. Else
 * a prompt one without proof is chance, and the thread may well have moved.
 */
#define LEAD_TO_KNOW 8

#define CLOCK_READINGS 8

/* A thread's CPU time is kept by the scheduler's clock. */
static bool has_fine_clock(void)
{
	uint64_t last = 0;

	for (int i = 0; i < CLOCK_READINGS; i++) {
		uint64_t now = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		if (now == last)
			return false;
		last = now;
	}
	return true;
}

/* "RAN WAITED RUNS". The last is 0 where the kernel keeps none of it. */
static bool read_wait(int schedstat, uint64_t *waited_ns)
{
	char text[80] = "", *next = text;

	if (schedstat < 0 || pread(schedstat, text, sizeof(text) - 1, 0) <= 0)
		return false;
	strtoull(next, &next, 10);
	*waited_ns = strtoull(next, &next, 10);
	return strtoull(next, NULL, 10);
}

static bool runs_in_real_time(pid_t tid)
{
	int policy = sched_getscheduler(tid);

	return policy != SCHED_OTHER && policy != SCHED_BATCH && policy != SCHED_IDLE;
}

void wake_up_start(struct wake_up *wake_up, bool is_only_cpu)
{
	/* A lone CPU may have no way to interrupt itself. */
	*wake_up = (struct wake_up){open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC),
				    runs_in_real_time(0), .may_await_tick = is_only_cpu};
	if (!has_fine_clock() || !read_wait(wake_up->schedstat, &wake_up->waited_ns))
		wake_up_end(wake_up);
}

/* Whether the kernel sent the signal, and not a thread. */
static bool take_signal(uint64_t timeout_ns)
{
	struct timespec timeout = {(time_t)(timeout_ns / NS_PER_S), (long)(timeout_ns % NS_PER_S)};
	sigset_t signals;
	siginfo_t cause;

	sigemptyset(&signals);
	sigaddset(&signals, WAKE_SIGNAL);
	return sigtimedwait(&signals, &cause, &timeout) > 0 && cause.si_code > 0;
}

void sleep_until_signal(uint64_t timeout_ns)
{
	take_signal(timeout_ns);
}

/* Short sleeps, so that some have no tick in them. */
static bool take_signal_between_ticks(void)
{
	uint64_t last_tick = clock_ns(CLOCK_MONOTONIC_COARSE);
	struct timespec tick = {0};

	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	return take_signal((uint64_t)tick.tv_nsec / 2) &&
	       clock_ns(CLOCK_MONOTONIC_COARSE) == last_tick;
}

bool wake_up_await(struct wake_up *wake_up, uint32_t cpu, uint64_t timeout_ns)
{
	uint64_t waited_ns = wake_up->waited_ns;

	wake_up->slept_time = clock_ns(CLOCK_MONOTONIC);

	bool is_by_sample =
		wake_up->may_await_tick ? take_signal_between_ticks() : take_signal(timeout_ns);
	bool is_in_place = sched_getcpu() == (int)cpu;

	wake_up->woken_time = is_by_sample && is_in_place ? clock_ns(CLOCK_MONOTONIC) : 0;
	wake_up->has_waited = !read_wait(wake_up->schedstat, &wake_up->waited_ns) ||
			      wake_up->waited_ns != waited_ns;
	return is_in_place;
}

static bool is_prompt(struct wake_up *wake_up, uint64_t gap)
{
	wake_up->shortest_gap = wake_up->gaps ? MIN(wake_up->shortest_gap, gap) : gap;
	wake_up->gaps += wake_up->gaps < GAPS_TO_KNOW;
	return gap <= ALWAYS_PROMPT ||
	       (wake_up->gaps == GAPS_TO_KNOW && gap <= SPREAD * wake_up->shortest_gap);
}

enum evidence wake_up_judge(struct wake_up *wake_up, uint32_t tid, uint64_t sample_time,
			    uint64_t left_time)
{
	if (sample_time <= wake_up->slept_time || sample_time >= wake_up->woken_time ||
	    left_time - sample_time > NEVER_PROMPT)
		return EVIDENCE_NONE;
	wake_up->may_await_tick = false;

	bool was_prompt = is_prompt(wake_up, left_time - sample_time);

	if (!wake_up->has_waited) {
		wake_up->prompt_lead /= 2;
		return EVIDENCE_PROOF;
	}
	if (!was_prompt) {
		wake_up->prompt_lead -= wake_up->prompt_lead > 0;
		return EVIDENCE_NONE;
	}
	/* A real-time thread preempts any other as it wakes. */
	if (wake_up->schedstat < 0 && wake_up->is_real_time)
		return runs_in_real_time((pid_t)tid) ? EVIDENCE_NONE : EVIDENCE_PROOF;
	wake_up->prompt_lead += wake_up->prompt_lead < 4 * LEAD_TO_KNOW;
	return wake_up->prompt_lead >= LEAD_TO_KNOW ? EVIDENCE_TIMING : EVIDENCE_NONE;
}

void wake_up_end(struct wake_up *wake_up)
{
	close_at_scope_end(&wake_up->schedstat);
	wake_up->schedstat = -1;
}
