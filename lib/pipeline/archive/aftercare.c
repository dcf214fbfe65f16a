#include "pipeline/aftercare.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "file_command.h"
#include "format/data.h"

#define LAST_WAIT (10 * NS_PER_S)
#define WAIT_STEP_MS 10
/* Behind a command that hangs. */
#define MOST_WAITING 1000

struct path_queue {
	char **items; /* oldest first */
	size_t count, capacity;
};

struct aftercare {
	struct aftercare_options options;
	uint64_t run_id;
	struct path_queue waiting; /* for the command */
	struct path_queue kept;	   /* numbered files, if there is a limit */
	pid_t pid;		   /* of the command; 0 if none runs */
	char *in_use;		   /* the first file that it was given */
	bool deletes_in_use;	   /* once the command has ended */
};

struct aftercare *aftercare_create(const struct aftercare_options *options)
{
	struct aftercare *aftercare = NEW(struct aftercare);

	aftercare->options = *options;
	return aftercare;
}

static void complain(const struct aftercare *aftercare, struct error *problem)
{
	if (problem)
		aftercare->options.complain(aftercare->options.context, problem);
}

static char *take_oldest(struct path_queue *queue)
{
	char *oldest = queue->items[0];

	memmove((void *)queue->items, (const void *)(queue->items + 1),
		--queue->count * sizeof(*queue->items));
	return oldest;
}

static void free_queue(struct path_queue *queue)
{
	array_for_each(path, queue)
		free(*path);
	array_free(queue);
}

void aftercare_add(struct aftercare *aftercare, const struct finished_file *file)
{
	/* A command would take the name for an option. */
	AUTO_FREE char *path = must_asprintf("%s%s", *file->name == '-' ? "./" : "", file->name);

	aftercare->run_id = file->run_id;
	if (aftercare->options.command)
		array_push(&aftercare->waiting, must_strdup(path));
	if (aftercare->options.max_files && file->is_numbered)
		array_push(&aftercare->kept, must_strdup(path));
}

/* The command may have moved it, and something else may have its name by now. */
static void delete_if_own(const struct aftercare *aftercare, const char *path)
{
	if (data_read_run_of_part(path) == aftercare->run_id && unlink(path))
		complain(aftercare, error_errno(errno, "cannot delete %s", path));
}

static void skip_oldest(struct aftercare *aftercare, const char *reason)
{
	AUTO_FREE char *path = take_oldest(&aftercare->waiting);

	complain(aftercare,
		 error_new("--on-file is so far behind that it misses %s, %s", path, reason));
}

static void keep_to_limits(struct aftercare *aftercare)
{
	while (aftercare->kept.count > aftercare->options.max_files) {
		AUTO_FREE char *path = take_oldest(&aftercare->kept);

		if (aftercare->waiting.count && strcmp(aftercare->waiting.items[0], path) == 0)
			skip_oldest(aftercare, "which --switch-max-files deletes");
		if (aftercare->in_use && strcmp(aftercare->in_use, path) == 0)
			aftercare->deletes_in_use = true;
		else
			delete_if_own(aftercare, path);
	}
	while (aftercare->waiting.count > MOST_WAITING)
		skip_oldest(aftercare, "which stays where it is");
}

static void check_command(struct aftercare *aftercare)
{
	int status;

	if (!aftercare->pid || !file_command_has_ended(aftercare->pid, &status))
		return;
	if (status)
		complain(aftercare, error_new("--on-file ended with status %d for %s", status,
					      aftercare->in_use));
	if (aftercare->deletes_in_use)
		delete_if_own(aftercare, aftercare->in_use);
	aftercare->pid = 0;
	aftercare->deletes_in_use = false;
	free(TAKE(aftercare->in_use));
}

static void start_next(struct aftercare *aftercare)
{
	if (aftercare->pid || !aftercare->waiting.count)
		return;

	AUTO_FREE char *path = take_oldest(&aftercare->waiting);
	struct string_list paths = {(const char **)&path, .count = 1};
	struct error *error =
		file_command_start(aftercare->options.command, &paths, &aftercare->pid);

	if (error)
		aftercare->pid = 0;
	else
		aftercare->in_use = TAKE(path);
	complain(aftercare, error_wrap(error, "--on-file"));
}

void aftercare_poll(struct aftercare *aftercare)
{
	check_command(aftercare);
	start_next(aftercare);
	keep_to_limits(aftercare);
}

/* They do not wait for the one that runs, which may hang. */
static void leave_running(struct aftercare *aftercare)
{
	struct string_list paths = {(const char **)aftercare->waiting.items,
				    .count = aftercare->waiting.count};
	pid_t pid;

	if (paths.count)
		complain(aftercare,
			 error_wrap(file_command_start(aftercare->options.command, &paths, &pid),
				    "--on-file"));
	complain(aftercare,
		 error_new("--on-file has not ended for %s%s, and is left running",
			   aftercare->in_use, paths.count ? " and the files after it" : ""));
}

void aftercare_finish(struct aftercare *aftercare)
{
	uint64_t deadline = clock_ns(CLOCK_MONOTONIC) + LAST_WAIT;

	for (aftercare_poll(aftercare); aftercare->pid || aftercare->waiting.count;
	     aftercare_poll(aftercare)) {
		if (aftercare->pid && clock_ns(CLOCK_MONOTONIC) >= deadline) {
			leave_running(aftercare);
			return;
		}
		poll(NULL, 0, WAIT_STEP_MS);
	}
}

void aftercare_destroy(struct aftercare *aftercare)
{
	free_queue(&aftercare->waiting);
	free_queue(&aftercare->kept);
	free(aftercare->in_use);
	free(aftercare);
}
