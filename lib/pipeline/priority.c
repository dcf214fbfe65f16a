#include "priority.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define SHORTEST_SLICE (100 * NS_PER_US)
#define PATIENCE (50 * NS_PER_MS)
/* A late thread that gets less of a CPU than one part in so many is starving, not busy. */
#define STARVING_SHARE 8
#define CROWD 100
#define FAVOUR_LASTS (5 * NS_PER_S)

/*
 * A ring can fill while this thread waits its turn on a busy CPU. With the shortest time slice it
 * goes first when it wakes (Linux 6.12), which needs no privilege. The lowest real-time priority
 * does, and can be refused to root as well, in a cgroup.
 */
void priority_run_promptly(void)
{
	/* The kernel's struct sched_attr, which older C libraries lack. */
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t slice_ns, deadline_ns, period_ns;
	} attr = {0};
	int policy = SCHED_OTHER;
	struct sched_param present;

	pthread_getschedparam(pthread_self(), &policy, &present);
	if (policy == SCHED_OTHER &&
	    !pthread_setschedparam(pthread_self(), SCHED_FIFO,
				   &(struct sched_param){.sched_priority = 1}))
		return;
	if (!syscall(SYS_sched_getattr, 0, &attr, sizeof(attr), 0) && attr.policy == SCHED_OTHER) {
		attr.slice_ns = SHORTEST_SLICE;
		syscall(SYS_sched_setattr, 0, &attr, 0);
	}
	/* On Linux this is the calling thread's alone. */
	setpriority(PRIO_PROCESS, 0, PRIO_MIN);
}

bool priority_was_crowded_out(void)
{
	AUTO_FREE char *times = file_read_text("/proc/thread-self/schedstat");
	char *next = times;
	uint64_t ran = times ? strtoull(times, &next, 10) : 0;

	return ran && strtoull(next, NULL, 10) / ran >= CROWD;
}

struct favoured_thread priority_describe_self(void)
{
	struct favoured_thread self = {.tid = (pid_t)syscall(SYS_gettid),
				       .usual_nice = getpriority(PRIO_PROCESS, 0)};

	pthread_getcpuclockid(pthread_self(), &self.cpu_clock);
	return self;
}

static bool has_starved(struct favoured_thread *thread, uint64_t now)
{
	if (thread->late_since && now - thread->late_since < PATIENCE)
		return false;

	uint64_t cpu_time = clock_ns(thread->cpu_clock);
	bool starved = thread->late_since && (cpu_time - thread->cpu_time_then) * STARVING_SHARE <
						     now - thread->late_since;

	thread->late_since = now;
	thread->cpu_time_then = cpu_time;
	return starved;
}

void priority_watch(struct favoured_thread *thread, bool is_late)
{
	if (!is_late)
		thread->late_since = 0;
	if (!thread->tid || (!is_late && !thread->favoured_until))
		return;

	uint64_t now = clock_ns(CLOCK_MONOTONIC);

	if (is_late && has_starved(thread, now)) {
		setpriority(PRIO_PROCESS, thread->tid, PRIO_MIN);
		thread->favoured_until = now + FAVOUR_LASTS;
	} else if (!is_late && now > thread->favoured_until) {
		setpriority(PRIO_PROCESS, thread->tid, thread->usual_nice);
		thread->favoured_until = 0;
	}
}
