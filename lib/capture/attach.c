/*
 * Opens the events on every thread of running processes, once each.
 *
 * A thread that appears meanwhile has inherited the events if its creator already had them, and
 * else has none; /proc does not say which. So where threads appear, each thread is also given a
 * task log after its events. A start that the log saw needs nothing more.
 */
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "private.h"
#include "procfs.h"
#include "task_log.h"

#define MOST_SCANS 64
#define MOST_TRIES 4

struct attachment {
	struct capture *capture;
	struct map visited;
	struct task_log *log; /* or NULL */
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

		TRY(counters_open(capture, tid, false));
		TRY(task_log_follow(attachment->log, tid));
		if (tries == MOST_TRIES || newest_task() == newest)
			return NULL;
		task_log_unfollow(attachment->log);
		counters_close_from(capture, first);
	}
}

static struct error *visit(struct attachment *attachment, uint32_t tid, bool track_only)
{
	if (map_get(&attachment->visited, tid))
		return NULL;
	map_set(&attachment->visited, tid, 1);
	if (!attachment->log || track_only)
		return unless_gone(counters_open(attachment->capture, tid, track_only));
	TRY(task_log_update(attachment->log));
	if (task_log_saw_start(attachment->log, tid))
		return NULL;
	return unless_gone(open_followed(attachment, tid));
}

/* The threads of whole processes that have not been visited. */
static void find_new_threads(const struct attachment *attachment, struct id_list *fresh)
{
	AUTO_ARRAY struct id_list tids = {0};

	array_for_each(task, &attachment->capture->target.tasks)
		if (!task->tid)
			read_threads(task->pid, &tids);
	fresh->count = 0;
	array_for_each(tid, &tids)
		if (!map_get(&attachment->visited, *tid))
			array_push(fresh, *tid);
}

/* `*settled` says that no thread was left to visit. */
static struct error *visit_processes(struct attachment *attachment, int scans, bool *settled)
{
	AUTO_ARRAY struct id_list fresh = {0};

	for (find_new_threads(attachment, &fresh); fresh.count && scans--;
	     find_new_threads(attachment, &fresh)) {
		size_t opened = attachment->capture->counters.count;

		array_for_each(tid, &fresh)
			TRY(visit(attachment, *tid, false));
		/* All had inherited, so their own children will; or the log can no longer tell. */
		if (attachment->log && (opened == attachment->capture->counters.count ||
					task_log_has_gaps(attachment->log))) {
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

	TRY(task_log_create(&capture->kernel, &capture->target.online, &attachment->log));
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
		warnings_add(
			capture->warnings, WARNING_LOW_COVERAGE,
			"threads that started while armprof was attaching may be missing; raise "
			"`ulimit -n` and `ulimit -l`, or start the program under armprof");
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
	if (!capture->counters.count)
		return error_new("%s has already exited", capture->info.command);
	/* Any thread may map code that the measured ones then run. */
	for (size_t i = 0; capture->sampling && i < siblings.count; i++)
		TRY(visit(attachment, siblings.items[i], true));
	return NULL;
}

struct error *attach_to_tasks(struct capture *capture)
{
	struct attachment attachment = {.capture = capture};
	struct error *error = attach_processes(&attachment);

	if (!error)
		error = attach_threads(&attachment);
	map_free(&attachment.visited, NULL);
	return error;
}
