#include "target.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"
#include "cgroup.h"
#include "processes.h"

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
			TRY(tasks_add(&target->tasks, (uint32_t)pid, are_threads ? *id : 0,
				      TASK_NUMBERED));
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

/* It may have ended since the list was read. */
static struct error *add_listed(struct target *target, uint32_t pid)
{
	struct error *error = tasks_add(&target->tasks, pid, 0, TASK_NAMED);

	if (error && error->code != ENOENT && error->code != ESRCH)
		return error;
	error_free(error);
	return NULL;
}

static struct error *find_named(struct target *target, const struct string_list *names)
{
	AUTO_ARRAY struct process_list processes = {0};

	if (names->count)
		process_list_read(&processes);
	array_for_each(name, names) {
		AUTO_ARRAY struct id_list pids = {0};

		process_list_named(&processes, *name, &pids);
		if (!pids.count)
			return error_new("no process is called '%s'; look it up with `ps -e`",
					 *name);
		array_for_each(pid, &pids)
			TRY(add_listed(target, *pid));
	}
	return NULL;
}

static struct error *find_own(struct target *target)
{
	AUTO_ARRAY struct process_list processes = {0};

	process_list_read(&processes);
	array_for_each(process, &processes)
		if (read_task_status(process->pid, "Uid") == (long)getuid())
			TRY(add_listed(target, process->pid));
	return target->tasks.count ? NULL
				   : error_new("this user has no other process; give a command");
}

static struct error *open_cgroup(struct target *target, const char *name)
{
	TRY(cgroup_find(name, &target->cgroup));
	target->cgroup_fd = open(target->cgroup, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return target->cgroup_fd < 0 ? error_errno(errno, "%s", target->cgroup) : NULL;
}

static struct error *find_cpus(struct target *target, const struct id_list *wanted)
{
	AUTO_BUFFER struct buffer online = {0};

	read_cpu_list("online", &target->online);
	read_cpu_list("present", &target->present);
	array_for_each(cpu, &target->present)
		if (!wanted->count || id_list_has(wanted, *cpu))
			array_push(&target->wanted, *cpu);
	array_for_each(cpu, &target->online)
		if (!wanted->count || id_list_has(wanted, *cpu))
			array_push(&target->cpus, *cpu);
	if (target->cpus.count >= wanted->count)
		return NULL;
	put_ids(&online, "the online ones are", &target->online);
	array_for_each(cpu, wanted)
		if (!id_list_has(&target->present, *cpu))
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
	target->tasks.follows_descendants = target->tasks.with_children = !options->no_inherit;
	TRY(find_cpus(target, &options->cpus));
	if (options->cgroup)
		TRY(error_wrap(open_cgroup(target, options->cgroup), "-G"));
	if (options->own_processes)
		TRY(find_own(target));
	TRY(find_named(target, &options->names));
	TRY(find_tasks(target, &options->pids, false, warnings));
	return find_tasks(target, &options->tids, true, warnings);
}

void target_add_workload(struct target *target, uint32_t pid)
{
	target->tasks.with_children = true;
	/* A command can be measured without /proc. */
	error_free(tasks_add(&target->tasks, pid, 0, TASK_NUMBERED));
}

void target_note_start(struct target *target)
{
	if (target->tasks.count)
		tasks_add_descendants(&target->tasks);
	array_for_each(task, &target->tasks)
		if (!target->started_pids.count || *array_last(&target->started_pids) != task->pid)
			array_push(&target->started_pids, task->pid);
}

bool target_is_alive(struct target *target)
{
	return target->whole_cpus || tasks_are_alive(&target->tasks);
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

bool target_cpu_time(struct target *target, struct cpu_time *time)
{
	if (target->cgroup)
		return target->cpus.count == target->online.count &&
		       cgroup_cpu_time(target->cgroup, time);
	*time = target->whole_cpus ? cpus_time(target) : tasks_cpu_time(&target->tasks);
	return true;
}

char *target_describe(const struct target_options *options)
{
	AUTO_BUFFER struct buffer text = {0};

	if (!target_is_attached(options))
		return text_join_command(options->command);
	if (options->own_processes)
		return must_strdup("your processes");
	if (options->cgroup)
		buffer_printf(&text, "cgroup %s", options->cgroup);
	array_for_each(name, &options->names)
		buffer_printf(&text, "%s%s", name == options->names.items ? "process " : ",",
			      *name);
	put_ids(&text, "pid", &options->pids);
	put_ids(&text, "tid", &options->tids);
	put_ids(&text, "CPU", &options->cpus);
	return must_strdup(text.size ? buffer_text(&text) : "all CPUs");
}

void target_free(struct target *target)
{
	if (target->cgroup)
		close_at_scope_end(&target->cgroup_fd);
	free(target->cgroup);
	tasks_free(&target->tasks);
	array_free(&target->started_pids);
	array_free(&target->cpu_times);
	array_free(&target->online);
	array_free(&target->present);
	array_free(&target->wanted);
	array_free(&target->cpus);
}
