#include "processes.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"

#define LONGEST_COMMAND_LINE (16U << 20)

/* "PID (NAME) STATE PARENT ...", where the name may hold anything. */
static bool read_entry(uint32_t pid, struct process_entry *entry)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/stat", pid);
	AUTO_FREE char *text = file_read_text(path);
	const char *start = text ? strchr(text, '(') : NULL,
		   *end = start ? strrchr(start, ')') : NULL;

	if (!end || strlen(end) < sizeof(") S "))
		return false;
	*entry = (struct process_entry){.pid = pid, .parent = (uint32_t)strtoul(end + 3, NULL, 10)};
	memcpy(entry->name, start + 1, MIN((size_t)(end - start - 1), sizeof(entry->name) - 1));
	/* A process outlives its first thread. */
	return !strchr("ZX", end[2]) || read_task_status(pid, "Threads") > 1;
}

static int compare_parents(const void *left, const void *right)
{
	const struct process_entry *a = left, *b = right;

	return a->parent != b->parent ? COMPARE(a->parent, b->parent) : COMPARE(a->pid, b->pid);
}

void process_list_read(struct process_list *list)
{
	AUTO_ARRAY struct id_list pids = {0};
	struct process_entry entry;

	read_numbered_entries("/proc", &pids);
	array_for_each(pid, &pids)
		if (*pid != (uint32_t)getpid() && read_entry(*pid, &entry))
			array_push(list, entry);
	array_sort(list, compare_parents);
}

void process_list_children(const struct process_list *list, uint32_t parent,
			   struct id_list *children)
{
	size_t next = COUNT_BEFORE(i, list->count, list->items[i].parent < parent);

	for (; next < list->count && list->items[next].parent == parent; next++)
		array_push(children, list->items[next].pid);
}

/* A service that was upgraded still runs the file that was deleted. */
static char *read_program(uint32_t pid)
{
	static const char deleted[] = " (deleted)";
	AUTO_FREE char *link = must_asprintf("/proc/%" PRIu32 "/exe", pid);
	char path[PATH_MAX] = "";
	ssize_t length = readlink(link, path, sizeof(path) - 1);

	if (length > 0 && text_ends_with(path, deleted))
		path[length - (ssize_t)strlen(deleted)] = '\0';
	return must_strdup(path);
}

/* The kernel keeps 15 bytes of a name. A script's whole name follows its interpreter's. */
static bool was_started_as(const struct process_entry *process, const char *name)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/cmdline", process->pid);
	AUTO_BUFFER struct buffer line = {0};

	if (strlen(process->name) < sizeof(process->name) - 1 ||
	    !text_starts_with(name, process->name))
		return false;
	error_free(file_read(path, LONGEST_COMMAND_LINE, &line));
	for (const char *word = buffer_text(&line), *end = word + line.size; word < end;
	     word += strlen(word) + 1)
		if (!strcmp(path_base_name(word), name))
			return true;
	return false;
}

void process_list_named(const struct process_list *list, const char *name, struct id_list *pids)
{
	AUTO_FREE char *real = strchr(name, '/') ? realpath(name, NULL) : NULL;

	array_for_each(process, list) {
		AUTO_FREE char *program = read_program(process->pid);

		if (process->parent == (uint32_t)getpid())
			continue;
		if (!strcmp(process->name, name) || !strcmp(path_base_name(program), name) ||
		    !strcmp(program, real ?: name) || was_started_as(process, name))
			array_push(pids, process->pid);
	}
}
