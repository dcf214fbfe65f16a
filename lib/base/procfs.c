#include "base/procfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

long kernel_setting(const char *name, long fallback)
{
	AUTO_FREE char *path = must_asprintf("/proc/sys/kernel/%s", name);
	AUTO_FREE char *text = file_read_text(path);
	char *end = NULL;
	long value = text ? strtol(text, &end, 10) : 0;

	return end == text ? fallback : value;
}

void read_cpu_list(const char *kind, struct id_list *cpus)
{
	AUTO_FREE char *path = must_asprintf("/sys/devices/system/cpu/%s", kind);
	AUTO_FREE char *text = file_read_text(path);

	if (text)
		error_free(parse_id_list(text, LIMIT_CPUS - 1, cpus));
	if (cpus->count)
		return;
	for (long cpu = 0, count = MAX(sysconf(_SC_NPROCESSORS_CONF), 1); cpu < count; cpu++)
		array_push(cpus, (uint32_t)cpu);
}

void read_numbered_entries(const char *folder, struct id_list *ids)
{
	DIR *entries = opendir(folder);

	if (!entries)
		return;
	for (const struct dirent *entry; (entry = readdir(entries));) {
		char *end;
		unsigned long id = strtoul(entry->d_name, &end, 10);

		if (!*end)
			array_push(ids, (uint32_t)id);
	}
	closedir(entries);
}

void read_threads(uint32_t pid, struct id_list *tids)
{
	AUTO_FREE char *folder = must_asprintf("/proc/%" PRIu32 "/task", pid);

	read_numbered_entries(folder, tids);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void read_entries(const char *folder, struct arena *arena, struct string_list *names)
{
	DIR *entries = opendir(folder);

	if (!entries)
		return;
	for (const struct dirent *entry; (entry = readdir(entries));)
		if (entry->d_name[0] != '.')
			array_push(names, arena_printf(arena, "%s", entry->d_name));
	closedir(entries);
	array_sort(names, compare_names);
}

size_t read_process_memory(uint32_t pid, uint64_t address, void *bytes, size_t size)
{
	struct iovec here = {bytes, size};
	struct iovec there = {(void *)(uintptr_t)address,
			      size}; /* NOLINT(performance-no-int-to-ptr) */
	bool fits = address == (uintptr_t)address;
	ssize_t got = fits ? process_vm_readv((pid_t)pid, &here, 1, &there, 1, 0) : -1;

	/* Small kernels leave the call out, and a 32-bit program cannot name a 64-bit address. */
	if (got < 0 && (!fits || errno == ENOSYS)) {
		AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/mem", pid);
		AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);

		got = pread(fd, bytes, size, (off_t)address);
	}
	return (size_t)MAX(got, 0);
}

const char *find_field(const char *text, const char *key)
{
	for (const char *line = text; line; line = strchr(line, '\n')) {
		line += *line == '\n';
		if (!text_starts_with(line, key))
			continue;

		const char *colon = line + strlen(key) + strspn(line + strlen(key), " \t");

		if (*colon == ':')
			return colon + 1 + strspn(colon + 1, " \t");
	}
	return NULL;
}

long read_task_status(uint32_t tid, const char *key)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/status", tid);
	AUTO_BUFFER struct buffer status = {0};

	error_free(file_read(path, 1U << 20, &status));

	const char *value = find_field(buffer_text(&status), key);

	return value ? strtol(value, NULL, 10) : -1;
}

char *read_thread_name(uint32_t pid, uint32_t tid)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/task/%" PRIu32 "/comm", pid, tid);
	AUTO_BUFFER struct buffer name = {0};

	error_free(file_read(path, LIMIT_STRING, &name));
	/* Only the last newline is the kernel's. */
	return name.size ? must_strndup(buffer_text(&name), name.size - 1) : NULL;
}
