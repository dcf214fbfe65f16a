#include "jit_watch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "jit_map.h"

#define LIMIT_UNREAD (512U << 20)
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
	*watch = (struct jit_watch){.pid = pid,
				    .inner_pid = pid,
				    .owner = geteuid(),
				    .folder = -1,
				    .log = {.syntax = jit_map_syntax, .fd = -1}};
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

static uint64_t hash_tail(const struct code_log *log)
{
	uint8_t bytes[TAIL_BYTES];
	size_t size = (size_t)MIN(log->end, TAIL_BYTES);
	ssize_t got = pread(log->fd, bytes, size, (off_t)(log->end - size));

	return hash_bytes(bytes, (size_t)MAX(got, 0), 0);
}

static void turn_to(struct jit_watch *watch, int fd, uint64_t offset)
{
	if (fd != watch->log.fd)
		close_at_scope_end(&watch->log.fd);
	code_log_restart(&watch->log, fd, offset);
	watch->tail = hash_tail(&watch->log);
	free(TAKE(watch->complaint));
}

static void notice_new_map(struct jit_watch *watch)
{
	struct stat found, held;
	int fd = open_map(watch, &found);

	if (fd < 0)
		return;
	if (watch->log.fd >= 0 && !fstat(watch->log.fd, &held) && held.st_ino == found.st_ino) {
		close(fd);
		return;
	}

	bool is_stale = found.st_mtime + CLOCK_SLACK_S < watch->born;

	turn_to(watch, fd, is_stale ? (uint64_t)found.st_size : 0);
	if (is_stale)
		complain(watch, "what it held is older than the process");
}

bool jit_watch_take_dump(struct jit_watch *watch, const struct raw_mapping *marker)
{
	AUTO_FREE char *inside =
		must_asprintf("/proc/%" PRIu32 "/root%s", watch->pid, marker->path);
	const char *paths[] = {inside, marker->path};

	for (size_t i = 0; i < COUNT_OF(paths) && !watch->dump_path; i++) {
		struct stat status;
		int fd = -1;

		error_free(file_open_regular(paths[i], O_NOFOLLOW, &fd, &status));
		if (fd >= 0 &&
		    (!marker->inode || (uint32_t)status.st_ino == (uint32_t)marker->inode)) {
			turn_to(watch, fd, 0);
			watch->log.syntax = jit_dump_syntax;
			watch->dump_path = must_strdup(marker->path);
			return true;
		}
		close_at_scope_end(&fd);
	}
	return false;
}

static bool has_dump_header(struct jit_watch *watch)
{
	struct jit_dump_header header;

	if (watch->dump.size)
		return true;

	struct error *error = jit_dump_read_header(watch->log.fd, &header);

	if (error) {
		complain(watch, error->code == EAGAIN ? "nothing has been written to it yet"
						      : error->message);
		error_free(error);
		return false;
	}
	watch->dump = header;
	turn_to(watch, watch->log.fd, header.size);
	return true;
}

void jit_watch_read(struct jit_watch *watch, struct entry_visitor visitor)
{
	struct code_log *log = &watch->log;
	struct stat status;

	if (log->fd < 0 || fstat(log->fd, &status) || (watch->dump_path && !has_dump_header(watch)))
		return;
	/* The JVM writes its whole map anew each time it is asked. */
	if (!watch->dump_path && hash_tail(log) != watch->tail)
		turn_to(watch, log->fd, 0);
	if ((uint64_t)status.st_size <= log->end)
		return;
	if (status.st_size - log->end > LIMIT_UNREAD) {
		complain(watch, "it is over the limit of 512 MiB");
		return;
	}
	code_log_read(log, (uint64_t)status.st_size, visitor);
	watch->tail = hash_tail(log);
}

static void read_unfinished(struct jit_watch *watch)
{
	struct log_reader reader = {
		watch->log.fd, watch->log.end, UINT64_MAX, watch->log.written_before, {0}, 0,
		false};
	struct code_entry entry;

	if (!watch->complaint && jit_map_unfinished_syntax(&reader, &entry)) {
		watch->unfinished = entry;
		watch->unfinished.name = must_strdup(entry.name);
	}
	buffer_free(&reader.window);
}

void jit_watch_poll(struct jit_watch *watch, bool last, struct entry_visitor visitor)
{
	if (watch->is_over)
		return;
	watch->is_over = !watch->is_live || !read_status(watch) || last;
	jit_watch_read(watch, visitor);
	if (watch->dump_path)
		return;
	notice_new_map(watch);
	jit_watch_read(watch, visitor);
	if (watch->is_over)
		read_unfinished(watch);
}

char *jit_watch_path(const struct jit_watch *watch)
{
	return watch->dump_path ? must_strdup(watch->dump_path)
				: must_asprintf("/tmp/perf-%" PRIu32 ".map", watch->inner_pid);
}

void jit_watch_close(struct jit_watch *watch)
{
	close_at_scope_end(&watch->log.fd);
	close_at_scope_end(&watch->folder);
	code_log_restart(&watch->log, -1, 0);
	watch->folder = -1;
}

void jit_watch_free(struct jit_watch *watch)
{
	jit_watch_close(watch);
	free(watch->complaint);
	free(watch->dump_path);
	free((void *)watch->unfinished.name);
}
