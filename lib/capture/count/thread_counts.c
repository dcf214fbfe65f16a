/*
 * An inherited event adds a thread's count to its parent's, and from Linux 5.13 on does not say how
 * much it was. So the command is traced: each new thread is held until it has counters of its own.
 */
#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/procfs.h"
#include "base/text.h"
#include "lib/capture/private.h"

#define NEW_TASKS (PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK)

struct thread_counts {
	struct capture *capture;
	struct map first_counters; /* of each live thread: the index plus 1 */
	struct error *error;
};

/* NULL if the thread has none. */
static struct counter *first_counter(const struct thread_counts *counts, uint32_t tid)
{
	size_t number = (size_t)map_get(&counts->first_counters, tid);

	return number ? &counts->capture->counters.items[number - 1] : NULL;
}

static struct counter *next_counter(const struct thread_counts *counts, struct counter *counter)
{
	return counter < array_last(&counts->capture->counters) && counter[1].tid == counter->tid
		       ? counter + 1
		       : NULL;
}

static void add_thread(struct thread_counts *counts, uint32_t tid)
{
	struct capture *capture = counts->capture;
	size_t first = capture->counters.count;
	struct error *error = counters_open(capture, tid, false);

	/* It was killed, or comes after an exec that the kernel does not let be counted. */
	if (error && (error->code == ESRCH || error->code == EACCES))
		error_free(error);
	else
		counts->error = error_first(counts->error, error);
	if (capture->counters.count > first)
		map_set(&counts->first_counters, tid, first + 1);
	counters_join_from(capture, first);
}

static void renew_name(struct thread_counts *counts, struct counter *first)
{
	AUTO_FREE char *name = read_thread_name(first->tid, first->tid);

	if (!name || !text_compare(name, first->comm))
		return;
	first->comm = arena_printf(&counts->capture->arena, "%s", name);
	for (struct counter *counter = first; (counter = next_counter(counts, counter));)
		counter->comm = first->comm;
}

/* A command can go through more threads than there may be descriptors. */
static void close_thread(struct thread_counts *counts, struct counter *first)
{
	map_set(&counts->first_counters, first->tid, 0);
	for (struct counter *counter = first; counter; counter = next_counter(counts, counter)) {
		counts->error =
			error_first(counts->error, kernel_read(counter->fd, &counter->final));
		close(counter->fd);
		counter->fd = -1;
	}
}

static void resume(pid_t tid, int status)
{
	int event = status >> 16;
	long signal = WSTOPSIG(status);

	/* Job control has stopped it, and is to wake it too. */
	if (event == PTRACE_EVENT_STOP && signal != SIGTRAP)
		ptrace(PTRACE_LISTEN, tid, NULL, NULL);
	else
		ptrace(PTRACE_CONT, tid, NULL, event ? 0L : signal);
}

static void take_status(void *tracer, pid_t tid, int status)
{
	struct thread_counts *counts = tracer;
	struct counter *first = first_counter(counts, (uint32_t)tid);

	if (!WIFSTOPPED(status)) {
		if (first)
			close_thread(counts, first);
		return;
	}
	if (!first && status >> 16 == PTRACE_EVENT_STOP)
		add_thread(counts, (uint32_t)tid);
	else if (first && status >> 16 == PTRACE_EVENT_EXIT)
		renew_name(counts, first);
	resume(tid, status);
}

struct error *thread_counts_create(struct capture *capture)
{
	struct workload *workload = &capture->workload;
	long options = PTRACE_O_TRACEEXIT | (capture->options->target.no_inherit ? 0 : NEW_TASKS);

	if (ptrace(PTRACE_SEIZE, workload->pid, NULL, options))
		return error_wrap(error_cause(errno),
				  "--per-thread follows a command's threads with ptrace, which is "
				  "refused here; "
				  "start the command yourself and attach with -p");
	capture->thread_counts = NEW(struct thread_counts);
	capture->thread_counts->capture = capture;
	if (capture->counters.count)
		map_set(&capture->thread_counts->first_counters, (uint32_t)workload->pid, 1);
	workload->take_status = take_status;
	workload->tracer = capture->thread_counts;
	return NULL;
}

struct error *thread_counts_settle(struct thread_counts *counts)
{
	array_for_each(counter, &counts->capture->counters)
		if (counter == first_counter(counts, counter->tid))
			renew_name(counts, counter);
	return TAKE(counts->error);
}

void thread_counts_destroy(struct thread_counts *counts)
{
	map_free(&counts->first_counters, NULL);
	error_free(counts->error);
	free(counts);
}
