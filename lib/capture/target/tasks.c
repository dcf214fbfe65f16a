#include "tasks.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "processes.h"

/* Many tasks are read less often, so that watching them stays cheap. */
#define TASKS_PER_CHECK 4
#define THREADS_PER_CHECK 100 /* the kernel sums over them */
#define MOST_SKIPPED_CHECKS 25

/* Fields of /proc/PID/stat, counted from the one after the state. */
enum {
	STAT_USER = 10,
	STAT_SYSTEM,
	STAT_CHILDREN_USER,
	STAT_CHILDREN_SYSTEM,
	STAT_THREADS = 16,
	STAT_FIELDS
};

void read_numbers(const char *text, uint64_t *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char *end;

		numbers[i] = strtoull(text, &end, 10);
		text = end;
	}
}

uint64_t ticks_ns(uint64_t ticks)
{
	return ticks * (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
}

/* Returns how many threads the kernel went through. */
static size_t refresh(struct watched_task *task, bool with_children)
{
	char text[1024] = "";
	uint64_t fields[STAT_FIELDS];

	if (task->stat_fd < 0)
		return 0;

	/* The name before the state may hold anything. */
	const char *name_end =
		pread(task->stat_fd, text, sizeof(text) - 1, 0) > 0 ? strrchr(text, ')') : NULL;

	if (name_end && strlen(name_end) > 3) {
		read_numbers(name_end + 3, fields, STAT_FIELDS);
		task->own = (struct cpu_time){ticks_ns(fields[STAT_USER]),
					      ticks_ns(fields[STAT_SYSTEM])};
		/* A thread's file has the children of its whole process. */
		if (with_children && !task->tid)
			task->reaped = (struct cpu_time){ticks_ns(fields[STAT_CHILDREN_USER]),
							 ticks_ns(fields[STAT_CHILDREN_SYSTEM])};
		/* A process outlives its first thread. */
		if (!strchr("ZX", name_end[2]) || (!task->tid && fields[STAT_THREADS] > 1))
			return task->tid ? 1 : fields[STAT_THREADS];
	}
	close(task->stat_fd);
	task->stat_fd = -1;
	return 0;
}

static uint64_t number_of(uint32_t pid, uint32_t tid)
{
	return (uint64_t)pid << 32 | tid;
}

static struct watched_task *find_alive(const struct tasks *tasks, uint32_t pid, uint32_t tid)
{
	uint64_t place = map_get(&tasks->numbers, number_of(pid, tid));

	return place && tasks->items[place - 1].stat_fd >= 0 ? &tasks->items[place - 1] : NULL;
}

struct error *tasks_add(struct tasks *tasks, uint32_t pid, uint32_t tid, enum task_origin origin)
{
	if (find_alive(tasks, pid, 0) || find_alive(tasks, pid, tid))
		return NULL;

	AUTO_FREE char *path =
		tid ? must_asprintf("/proc/%" PRIu32 "/task/%" PRIu32 "/stat", pid, tid)
		    : must_asprintf("/proc/%" PRIu32 "/stat", pid);
	struct watched_task task = {pid, tid, origin, .stat_fd = -1};

	TRY(file_open_regular(path, 0, &task.stat_fd, NULL));
	array_push(tasks, task);
	map_set(&tasks->numbers, number_of(pid, tid), tasks->count);
	return NULL;
}

void tasks_add_descendants(struct tasks *tasks)
{
	AUTO_ARRAY struct process_list processes = {0};
	AUTO_ARRAY struct id_list children = {0};

	if (!tasks->follows_descendants)
		return;
	process_list_read(&processes);
	for (size_t i = 0; i < tasks->count; i++) {
		if (tasks->items[i].tid || tasks->items[i].stat_fd < 0)
			continue;
		children.count = 0;
		process_list_children(&processes, tasks->items[i].pid, &children);
		array_for_each(pid, &children) {
			/* It may have ended just now. */
			error_free(tasks_add(tasks, *pid, 0, TASK_DESCENDANT));

			struct watched_task *child = find_alive(tasks, *pid, 0);

			if (child)
				child->is_child = true;
		}
	}
}

bool tasks_are_alive(struct tasks *tasks)
{
	size_t alive = 0, threads = 0;
	bool keeps_going = false;

	if (tasks->checks_to_skip) {
		tasks->checks_to_skip--;
		return true;
	}
	array_for_each(task, tasks) {
		threads += refresh(task, tasks->with_children);
		alive += task->stat_fd >= 0;
		keeps_going |= task->stat_fd >= 0 && task->origin != TASK_DESCENDANT;
	}
	tasks->checks_to_skip = keeps_going
					? MIN(alive / TASKS_PER_CHECK + threads / THREADS_PER_CHECK,
					      MOST_SKIPPED_CHECKS)
					: 0;
	return keeps_going;
}

static void add_time(struct cpu_time *sum, struct cpu_time time)
{
	sum->user_ns += time.user_ns;
	sum->system_ns += time.system_ns;
}

static uint64_t excess(uint64_t reaped, uint64_t accounted)
{
	return reaped - MIN(reaped, accounted);
}

/*
 * A child that has ended keeps its last time here. If its parent waits for it, the parent gets that
 * time too, so of what parents get only the excess counts.
 */
struct cpu_time tasks_cpu_time(struct tasks *tasks)
{
	struct cpu_time time = {0}, reaped = {0}, accounted = {0};

	tasks_add_descendants(tasks);
	array_for_each(task, tasks) {
		refresh(task, tasks->with_children);
		if (task->is_refused)
			continue;
		add_time(&time, task->own);
		add_time(&reaped, task->reaped);
		if (task->is_child && task->stat_fd < 0) {
			add_time(&accounted, task->own);
			add_time(&accounted, task->reaped);
		}
	}
	if (!tasks->was_timed)
		tasks->reaped_at_first =
			(struct cpu_time){excess(reaped.user_ns, accounted.user_ns),
					  excess(reaped.system_ns, accounted.system_ns)};
	tasks->was_timed = true;
	add_time(&accounted, tasks->reaped_at_first);
	add_time(&time, tasks->reaped_at_first);
	add_time(&time, (struct cpu_time){excess(reaped.user_ns, accounted.user_ns),
					  excess(reaped.system_ns, accounted.system_ns)});
	return time;
}

void tasks_free(struct tasks *tasks)
{
	array_for_each(task, tasks)
		close_at_scope_end(&task->stat_fd);
	map_free(&tasks->numbers, NULL);
	array_free(tasks);
}
