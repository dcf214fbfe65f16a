#include "target.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"

/* Fields of /proc/PID/stat, counted from the one after the state. */
enum {
	STAT_USER = 10,
	STAT_SYSTEM,
	STAT_CHILDREN_USER,
	STAT_CHILDREN_SYSTEM,
	STAT_THREADS = 16,
	STAT_FIELDS
};

/* Fields of a CPU's line in /proc/stat. */
enum {
	CPU_NUMBER,
	CPU_USER,
	CPU_NICE,
	CPU_SYSTEM,
	CPU_IRQ = 6,
	CPU_SOFT_IRQ,
	CPU_FIELDS
};

static void read_numbers(const char *text, uint64_t *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char *end;

		numbers[i] = strtoull(text, &end, 10);
		text = end;
	}
}

static uint64_t ticks_ns(uint64_t ticks)
{
	return ticks * (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
}

static void refresh_task(struct watched_task *task, bool with_children)
{
	char text[1024] = "";
	uint64_t fields[STAT_FIELDS];

	if (task->stat_fd < 0)
		return;

	/* The name before the state may hold anything. */
	const char *name_end =
		pread(task->stat_fd, text, sizeof(text) - 1, 0) > 0 ? strrchr(text, ')') : NULL;

	if (name_end && strlen(name_end) > 3) {
		read_numbers(name_end + 3, fields, STAT_FIELDS);
		task->time.user_ns =
			ticks_ns(fields[STAT_USER] + with_children * fields[STAT_CHILDREN_USER]);
		task->time.system_ns = ticks_ns(fields[STAT_SYSTEM] +
						with_children * fields[STAT_CHILDREN_SYSTEM]);
		/* A process outlives its first thread. */
		if (!strchr("ZX", name_end[2]) || (!task->tid && fields[STAT_THREADS] > 1))
			return;
	}
	close(task->stat_fd);
	task->stat_fd = -1;
}

static struct error *watch(struct target *target, uint32_t pid, uint32_t tid)
{
	AUTO_FREE char *path =
		tid ? must_asprintf("/proc/%" PRIu32 "/task/%" PRIu32 "/stat", pid, tid)
		    : must_asprintf("/proc/%" PRIu32 "/stat", pid);
	struct watched_task task = {pid, tid, .stat_fd = -1};

	array_for_each(known, &target->tasks)
		if (known->pid == pid && (!known->tid || known->tid == tid))
			return NULL;
	TRY(file_open_regular(path, 0, &task.stat_fd, NULL));
	array_push(&target->tasks, task);
	return NULL;
}

static void put_ids(struct buffer *text, const char *kind, const struct id_list *ids)
{
	if (ids->count)
		buffer_printf(text, "%s%s ", text->size ? ", " : "", kind);
	array_for_each(id, ids) {
		const uint32_t *first = id;

		while (id < array_last(ids) && id[1] == *id + 1)
			id++;
		buffer_printf(text, "%s%" PRIu32, first == ids->items ? "" : ",", *first);
		if (id > first)
			buffer_printf(text, "%c%" PRIu32, id == first + 1 ? ',' : '-', *id);
	}
}

static struct error *find_tasks(struct target *target, const struct id_list *ids, bool are_threads,
				struct warnings *warnings)
{
	AUTO_ARRAY struct id_list gone = {0};
	AUTO_BUFFER struct buffer text = {0};

	array_for_each(id, ids) {
		long pid = read_task_status(*id, "Tgid");

		if (pid > 0)
			TRY(watch(target, (uint32_t)pid, are_threads ? *id : 0));
		else
			array_push(&gone, *id);
	}
	if (!gone.count)
		return NULL;
	put_ids(&text, are_threads ? "no such thread:" : "no such process:", &gone);
	if (!target->tasks.count)
		return error_new("%s; look it up with `ps -e%s`", buffer_text(&text),
				 are_threads ? "L" : "");
	/* In a list, one may have ended since it was looked up. */
	WARN(warnings, tasks_gone, FIGURE(tasks, buffer_text(&text)));
	return NULL;
}

static struct error *find_cpus(struct target *target, const struct id_list *wanted)
{
	AUTO_ARRAY struct id_list present = {0};
	AUTO_BUFFER struct buffer online = {0};

	read_cpu_list("online", &target->online);
	array_for_each(cpu, &target->online)
		if (!wanted->count || id_list_has(wanted, *cpu))
			array_push(&target->cpus, *cpu);
	if (target->cpus.count >= wanted->count)
		return NULL;
	read_cpu_list("present", &present);
	put_ids(&online, "the online ones are", &target->online);
	array_for_each(cpu, wanted)
		if (!id_list_has(&present, *cpu))
			return error_new("there is no CPU %" PRIu32 "; %s", *cpu,
					 buffer_text(&online));
	if (!target->cpus.count)
		return error_new("every CPU of -C is offline; %s", buffer_text(&online));
	return NULL;
}

struct error *target_find(const struct target_options *options, struct warnings *warnings,
			  struct target *target)
{
	target->whole_cpus = target_is_cpus(options);
	TRY(find_cpus(target, &options->cpus));
	TRY(find_tasks(target, &options->pids, false, warnings));
	return find_tasks(target, &options->tids, true, warnings);
}

void target_add_workload(struct target *target, uint32_t pid)
{
	target->with_children = true;
	/* A command can be measured without /proc. */
	error_free(watch(target, pid, 0));
}

bool target_is_alive(struct target *target)
{
	bool alive = target->whole_cpus;

	array_for_each(task, &target->tasks) {
		refresh_task(task, target->with_children);
		alive |= task->stat_fd >= 0;
	}
	return alive;
}

static struct cpu_time cpus_time(struct target *target)
{
	AUTO_BUFFER struct buffer text = {0};
	struct cpu_time sum = {0};

	/* A CPU that goes offline loses its line, and keeps what was last read. */
	array_extend(&target->cpu_times, *array_last(&target->cpus) + 1);
	error_free(file_read("/proc/stat", 16U << 20, &text));
	for (const char *line = buffer_text(&text); (line = strstr(line, "\ncpu"));) {
		uint64_t fields[CPU_FIELDS];

		line += strlen("\ncpu");
		read_numbers(line, fields, CPU_FIELDS);
		if (fields[CPU_NUMBER] < target->cpu_times.count)
			target->cpu_times.items[fields[CPU_NUMBER]] =
				(struct cpu_time){ticks_ns(fields[CPU_USER] + fields[CPU_NICE]),
						  ticks_ns(fields[CPU_SYSTEM] + fields[CPU_IRQ] +
							   fields[CPU_SOFT_IRQ])};
	}
	array_for_each(cpu, &target->cpus) {
		sum.user_ns += target->cpu_times.items[*cpu].user_ns;
		sum.system_ns += target->cpu_times.items[*cpu].system_ns;
	}
	return sum;
}

struct cpu_time target_cpu_time(struct target *target)
{
	struct cpu_time time = {0};

	if (target->whole_cpus)
		return cpus_time(target);
	array_for_each(task, &target->tasks) {
		refresh_task(task, target->with_children);
		time.user_ns += task->time.user_ns;
		time.system_ns += task->time.system_ns;
	}
	return time;
}

char *target_describe(const struct target_options *options)
{
	AUTO_BUFFER struct buffer text = {0};

	if (!target_is_attached(options))
		return text_join_command(options->command);
	put_ids(&text, "pid", &options->pids);
	put_ids(&text, "tid", &options->tids);
	put_ids(&text, "CPU", &options->cpus);
	return must_strdup(text.size ? buffer_text(&text) : "all CPUs");
}

void target_free(struct target *target)
{
	array_for_each(task, &target->tasks)
		close_at_scope_end(&task->stat_fd);
	array_free(&target->tasks);
	array_free(&target->cpu_times);
	array_free(&target->online);
	array_free(&target->cpus);
}
