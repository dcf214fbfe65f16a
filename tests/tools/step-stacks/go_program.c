#include "go_program.h"

#include <dirent.h>
#include <err.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "base/file.h"
#include "lib/runtime/go/go.h"
#include "object/go.h"

/* The program is at a fixed address. */
static uint64_t address_of(struct object *object, const char *name)
{
	const struct symbol *function = object_go_function_named(object, name);

	if (!function)
		errx(2, "the program has no Go function %s", name);
	return function->address;
}

/* A thread that is still on its way to sleep may hold the scheduler's lock. */
static void wait_for_sleep(pid_t tid)
{
	AUTO_FREE char *path = must_asprintf("/proc/%d/status", tid);

	for (;; usleep(1000)) {
		AUTO_FREE char *status = file_read_text(path);

		if (!status || strstr(status, "\nState:\tS"))
			return;
	}
}

static void stop_others(const struct target *target, struct id_list *others)
{
	AUTO_FREE char *path = must_asprintf("/proc/%d/task", target->pid);
	DIR *folder = opendir(path);

	if (!folder)
		err(2, "%s", path);
	for (const struct dirent *entry; (entry = readdir(folder));) {
		pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (!tid || tid == target->pid)
			continue;
		wait_for_sleep(tid);
		if (ptrace(PTRACE_SEIZE, tid, NULL, NULL) ||
		    ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) || waitpid(tid, NULL, __WALL) < 0)
			err(2, "cannot stop thread %d", tid);
		array_push(others, (uint32_t)tid);
	}
	closedir(folder);
}

void go_program_enter_main(struct target *target, struct process *process, struct shadow *shadow,
			   struct id_list *others)
{
	struct object *object = object_store_get(process->store, process->program);
	uint64_t sp;

	array_push(&target->breakpoints,
		   (struct breakpoint){.address = address_of(object, "main.main")});
	target_run(target);
	if (target->has_ended)
		errx(2, "the program ended before main.main");
	/* Go then always asks main.main to yield, and not only on a busy machine. */
	usleep(50000);
	stop_others(target, others);
	process->runtime = go_runtime.open(object, 0, target->arch);
	shadow->changes_stacks = true;

	/* A goroutine starts as if the first instruction of goexit had called it. */
	uint64_t start =
		address_of(object, "runtime.goexit") + (target->arch == ARCH_X86_64 ? 1 : 4);

	array_push(&shadow->calls, (struct activation){.return_address = start});
	array_push(&shadow->calls,
		   (struct activation){.return_address = target_return_address(target, &sp)});
}

void go_program_release(struct id_list *others)
{
	array_for_each(tid, others)
		ptrace(PTRACE_DETACH, (pid_t)*tid, NULL, NULL);
	array_free(others);
}

static bool is_in(const struct process *process, struct frame frame, const char *name)
{
	const struct symbol *function = process_function(process, frame);

	return function && function->name && !strcmp(function->name, name);
}

bool go_program_is_scheduling(const struct process *process)
{
	const struct frames *frames = &process->frames;

	if (frames->count > 1 && is_in(process, *array_last(frames), "runtime.mcall"))
		return true;
	array_for_each(frame, frames)
		if (is_in(process, *frame, "runtime.gopreempt_m") ||
		    is_in(process, *frame, "runtime.goschedImpl"))
			return is_in(process, *array_last(frames), "runtime.morestack");
	return false;
}
