/*
 * Opens the events on every thread of running processes and their descendants, once each.
 *
 * A thread that appears meanwhile has inherited the events if its creator already had them, and
 * else has none; /proc does not say which. So where threads appear, each thread is also given a
 * task log after its events. A start that the log saw needs nothing more.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"
#include "lib/capture/private.h"
#include "task_log.h"

#define MOST_SCANS 64
#define MOST_TRIES 8
#define RECENT_TASKS 256 /* numbers further back have wrapped around */
#define START_REPORT_US 2000

struct attachment {
	struct capture *capture;
	struct map visited;
	unsigned long newest_at_search; /* when descendants were last looked for */
	struct error *refusal;		/* the first for a process that may be left out */
	struct task_log *log;		/* or NULL */
	struct map newest_at_open; /* for each followed thread, the system's newest task then */
	size_t uninherited;	   /* threads of this scan that were found without events */
};

static struct error *unless_gone(struct error *error)
{
	if (!error || error->code != ESRCH)
		return error;
	error_free(error);
	return NULL;
}

/* Changes whenever a task is created. */
static unsigned long newest_task(void)
{
	AUTO_FREE char *text = file_read_text("/proc/loadavg");
	const char *last = text ? strrchr(text, ' ') : NULL;

	return last ? strtoul(last, NULL, 10) : 0;
}

/* A child born between two opens has only some of the events. Closing takes them back from it. */
static struct error *open_followed(struct attachment *attachment, uint32_t tid)
{
	struct capture *capture = attachment->capture;
	size_t first = capture->counters.count;

	for (int tries = 1;; tries++) {
		unsigned long newest = newest_task();

		map_set(&attachment->newest_at_open, tid, newest);
		TRY(counters_open(capture, tid, false));

		struct error *error = task_log_follow(attachment->log, tid);

		if (!error && (tries == MOST_TRIES || newest_task() == newest))
			return NULL;
		/* Also if the thread has just ended: the log would not know what it left behind. */
		task_log_unfollow(attachment->log);
		counters_close_from(capture, first);
		TRY(error);
	}
}

/* The log also sees the end of a start that was under way before the events were opened. */
static bool has_inherited(const struct attachment *attachment, uint32_t tid)
{
	uint32_t creator = task_log_creator(attachment->log, tid);
	uint64_t newest = map_get(&attachment->newest_at_open, creator);

	return creator && (tid > newest || newest - tid > RECENT_TASKS);
}

static struct error *visit(struct attachment *attachment, uint32_t tid, bool track_only)
{
	if (map_get(&attachment->visited, tid))
		return NULL;
	map_set(&attachment->visited, tid, 1);
	if (!attachment->log || track_only)
		return unless_gone(counters_open(attachment->capture, tid, track_only));
	TRY(task_log_update(attachment->log));
	if (has_inherited(attachment, tid))
		return NULL;
	attachment->uninherited++;
	return unless_gone(open_followed(attachment, tid));
}

struct found_thread {
	uint32_t tid;
	size_t task; /* its process's index */
};

struct found_threads {
	struct found_thread *items;
	size_t count, capacity;
};

/* The threads of whole processes that have not been visited. */
static void find_new_threads(struct attachment *attachment, struct found_threads *fresh)
{
	struct tasks *tasks = &attachment->capture->target.tasks;
	unsigned long newest = newest_task();

	if (!newest || newest != attachment->newest_at_search)
		tasks_add_descendants(tasks);
	attachment->newest_at_search = newest;
	fresh->count = 0;
	for (size_t i = 0; i < tasks->count; i++) {
		AUTO_ARRAY struct id_list tids = {0};

		if (!tasks->items[i].tid && !tasks->items[i].is_refused)
			read_threads(tasks->items[i].pid, &tids);
		array_for_each(tid, &tids)
			if (!map_get(&attachment->visited, *tid))
				array_push(fresh, (struct found_thread){*tid, i});
	}
}

/* Only a process that was given by its number must be measured. */
static struct error *visit_found(struct attachment *attachment, const struct found_thread *thread)
{
	struct watched_task *task = &attachment->capture->target.tasks.items[thread->task];
	struct error *error = task->is_refused ? NULL : visit(attachment, thread->tid, false);

	if (!error || error->code != EACCES || task->origin == TASK_NUMBERED)
		return error;
	task->is_refused = true;
	attachment->refusal = error_first(attachment->refusal, error);
	return NULL;
}

/* `*settled` says that no thread was left to visit. */
static struct error *visit_processes(struct attachment *attachment, int scans, bool *settled)
{
	AUTO_ARRAY struct found_threads fresh = {0};

	for (find_new_threads(attachment, &fresh); fresh.count && scans--;
	     find_new_threads(attachment, &fresh)) {
		/* /proc shows a thread a moment before the log does. */
		if (attachment->log)
			usleep(START_REPORT_US);
		attachment->uninherited = 0;

		array_for_each(thread, &fresh)
			TRY(visit_found(attachment, thread));
		/* All had inherited, so their own children will; or the log can no longer tell. */
		if (attachment->log &&
		    (!attachment->uninherited || task_log_has_gaps(attachment->log))) {
			*settled = !task_log_has_gaps(attachment->log);
			return NULL;
		}
	}
	*settled = !fresh.count;
	return NULL;
}

static void start_again(struct attachment *attachment)
{
	if (attachment->log)
		task_log_destroy(TAKE(attachment->log));
	counters_close_from(attachment->capture, 0);
	map_free(&attachment->visited, NULL);
	attachment->visited = (struct map){0};
}

static struct error *visit_with_log(struct attachment *attachment, bool *settled)
{
	struct capture *capture = attachment->capture;

	TRY(task_log_create(&capture->kernel, &capture->target.present, &attachment->log));
	TRY(visit_processes(attachment, MOST_SCANS, settled));
	task_log_destroy(TAKE(attachment->log));
	return NULL;
}

static struct error *attach_processes(struct attachment *attachment)
{
	struct capture *capture = attachment->capture;
	bool settled;

	TRY(visit_processes(attachment, 1, &settled));
	if (settled || capture->options->target.no_inherit)
		return NULL;
	start_again(attachment);

	struct error *error = visit_with_log(attachment, &settled);

	if (error) {
		/* The log takes descriptors and locked memory, which may be short. */
		error_free(error);
		start_again(attachment);
		TRY(visit_processes(attachment, 1, &settled));
	}
	if (!settled)
		WARN(capture->warnings, threads_missed_at_attach);
	return NULL;
}

static struct error *attach_threads(struct attachment *attachment)
{
	struct capture *capture = attachment->capture;
	AUTO_ARRAY struct id_list siblings = {0};

	array_for_each(task, &capture->target.tasks) {
		if (!task->tid)
			continue;
		TRY(visit(attachment, task->tid, false));
		read_threads(task->pid, &siblings);
	}
	if (!capture->counters.count && attachment->refusal)
		return TAKE(attachment->refusal);
	if (!capture->counters.count)
		return error_new("%s has already exited", capture->info.command);
	/* Any thread may map code that the measured ones then run. */
	for (size_t i = 0; capture->sampling && i < siblings.count; i++)
		TRY(visit(attachment, siblings.items[i], true));
	return NULL;
}

static void warn_of_refusals(struct capture *capture)
{
	const struct watched_task *first = NULL;
	uint64_t count = 0;

	array_for_each(task, &capture->target.tasks)
		if (task->is_refused && !count++)
			first = task;
	if (first)
		WARN(capture->warnings, processes_refused, FIGURE(count, count),
		     FIGURE(pid, first->pid));
}

struct error *attach_to_tasks(struct capture *capture)
{
	struct attachment attachment = {.capture = capture};
	struct error *error = attach_processes(&attachment);

	if (!error)
		error = attach_threads(&attachment);
	warn_of_refusals(capture);
	error_free(attachment.refusal);
	map_free(&attachment.visited, NULL);
	map_free(&attachment.newest_at_open, NULL);
	return error;
}
