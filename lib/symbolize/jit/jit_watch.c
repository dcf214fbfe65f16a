#include "jit_watch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"

#define LIMIT_JIT_MAP_SIZE (512 << 20)
#define TAIL_BYTES 256

/* File times are coarse, and the moment of a birth is derived from two clocks. */
#define CLOCK_SLACK_S 2

/* In /proc/PID/stat, counted from the field after the name. */
#define START_TIME_FIELD 20

static char *read_proc(uint32_t pid, const char *name)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/%s", pid, name);

	return file_read_text(path);
}

/* The last number on the line with that key. */
static bool last_number(const char *status, const char *key, uint32_t *value)
{
	const char *line = strstr(status, key);

	if (!line)
		return false;

	const char *number = strchrnul(line + 1, '\n');

	while (number > line && number[-1] != '\t')
		number--;
	*value = (uint32_t)strtoul(number, NULL, 10);
	return true;
}

/* False if the process is gone. A server may give up root at any time, so this is asked anew. */
static bool read_status(struct jit_watch *watch)
{
	AUTO_FREE char *status = read_proc(watch->pid, "status");
	uint32_t file_system_uid;

	if (!status)
		return false;
	if (last_number(status, "\nUid:", &file_system_uid) && file_system_uid)
		watch->owner = file_system_uid;
	last_number(status, "\nNSpid:", &watch->inner_pid);
	return true;
}

static void read_birth(struct jit_watch *watch)
{
	AUTO_FREE char *text = read_proc(watch->pid, "stat");
	const char *field = text ? strrchr(text, ')') : NULL;

	for (int i = 0; field && i < START_TIME_FIELD; i++)
		field = strchr(field + 1, ' ');
	if (!field)
		return;

	uint64_t boot = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME);
	uint64_t tick = NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK);

	watch->born = (int64_t)((boot + strtoull(field, NULL, 10) * tick) / NS_PER_S);
}

static void open_own_folder(struct jit_watch *watch)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/root/tmp", watch->pid);
	struct stat theirs, ours;

	if (lstat(path, &theirs) ||
	    (!stat("/tmp", &ours) && theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino))
		return;
	watch->folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void jit_watch_start_past(struct jit_watch *watch, uint32_t pid)
{
	*watch = (struct jit_watch){
		.pid = pid, .inner_pid = pid, .owner = geteuid(), .folder = -1, .fd = -1};
}

void jit_watch_start(struct jit_watch *watch, uint32_t pid, int64_t otherwise_born)
{
	jit_watch_start_past(watch, pid);
	watch->is_live = true;
	watch->born = otherwise_born;
	read_birth(watch);
	open_own_folder(watch);
}

static void complain(struct jit_watch *watch, const char *why)
{
	free(watch->complaint);
	watch->complaint = must_strdup(why);
}

/* The descriptor of the file that is at the map's path now, or -1. */
static int open_map(struct jit_watch *watch, struct stat *status)
{
	AUTO_FREE char *path =
		watch->folder < 0 ? must_asprintf("/tmp/perf-%" PRIu32 ".map", watch->inner_pid)
				  : must_asprintf("/proc/self/fd/%d/perf-%" PRIu32 ".map",
						  watch->folder, watch->inner_pid);
	int fd = -1;
	struct error *error = file_open_regular(path, O_NOFOLLOW, &fd, status);

	if (error) {
		if (error->code != ENOENT)
			complain(watch, error->message + strlen(path) + strlen(": "));
		error_free(error);
		return -1;
	}
	if (status->st_uid && status->st_uid != watch->owner && status->st_uid != geteuid())
		complain(watch, watch->is_live ? "it belongs to neither root nor the process's user"
					       : "it belongs to neither root nor you");
	else if (status->st_nlink > 1)
		complain(watch, "it is a hard link");
	else
		return fd;
	close(fd);
	return -1;
}

static uint64_t hash_tail(int fd)
{
	uint8_t bytes[TAIL_BYTES];
	off_t end = lseek(fd, 0, SEEK_CUR), size = MIN(MAX(end, 0), TAIL_BYTES);
	ssize_t got = pread(fd, bytes, (size_t)size, end - size);

	return hash_bytes(bytes, (size_t)MAX(got, 0), 0);
}

static void notice_new_file(struct jit_watch *watch)
{
	struct stat found, held;
	int fd = open_map(watch, &found);

	if (fd < 0)
		return;
	if (watch->fd >= 0 && !fstat(watch->fd, &held) && held.st_ino == found.st_ino) {
		close(fd);
		return;
	}
	if (watch->fd >= 0)
		close(watch->fd);
	watch->fd = fd;
	line_reader_free(&watch->map.lines);
	free(TAKE(watch->complaint));
	if (found.st_mtime + CLOCK_SLACK_S < watch->born) {
		lseek(fd, 0, SEEK_END);
		complain(watch, "what it held is older than the process");
	}
	watch->tail = hash_tail(fd);
}

static void read_new_lines(struct jit_watch *watch)
{
	struct stat status;

	if (watch->fd < 0 || fstat(watch->fd, &status))
		return;
	if (status.st_size > LIMIT_JIT_MAP_SIZE) {
		complain(watch, "it is over the limit of 512 MiB");
		return;
	}
	/* The JVM writes its whole map anew each time it is asked. */
	if (hash_tail(watch->fd) != watch->tail) {
		lseek(watch->fd, 0, SEEK_SET);
		line_reader_free(&watch->map.lines);
		free(TAKE(watch->complaint));
	}
	jit_map_read(&watch->map, watch->fd);
	watch->tail = hash_tail(watch->fd);
}

static void close_files(struct jit_watch *watch)
{
	if (watch->fd >= 0)
		close(watch->fd);
	if (watch->folder >= 0)
		close(watch->folder);
	watch->fd = watch->folder = -1;
}

bool jit_watch_poll(struct jit_watch *watch, bool last)
{
	size_t before = watch->map.entries.count;

	if (watch->is_over)
		return false;
	watch->is_over = !watch->is_live || !read_status(watch) || last;
	read_new_lines(watch);
	notice_new_file(watch);
	read_new_lines(watch);
	if (watch->is_over) {
		jit_map_finish(&watch->map);
		close_files(watch);
	}
	return watch->map.entries.count > before || watch->map.unfinished.name;
}

void jit_watch_explain(const struct jit_watch *watch, const struct jit_queries *queries,
		       struct warnings *warnings)
{
	AUTO_FREE char *path = must_asprintf("/tmp/perf-%" PRIu32 ".map", watch->inner_pid);
	size_t unnamed = 0, ambiguous = 0;

	array_for_each(query, queries) {
		unnamed += !query->answer.name;
		ambiguous += query->is_ambiguous;
	}
	if (unnamed && watch->complaint)
		WARN(warnings, jit_map_refused, FIGURE(pid, watch->pid), FIGURE(path, path),
		     FIGURE(cause, watch->complaint));
	if (watch->map.is_full)
		WARN(warnings, jit_map_full, FIGURE(path, path), FIGURE(limit, LIMIT_JIT_ENTRIES));
	if (ambiguous)
		WARN(warnings, jit_addresses_reused, FIGURE(pid, watch->pid), FIGURE(path, path));
}

void jit_watch_free(struct jit_watch *watch)
{
	close_files(watch);
	jit_map_free(&watch->map);
	free(watch->complaint);
}
