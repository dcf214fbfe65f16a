#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"

enum {
	READ_STEP = 16 << 10,
	SHORT_TEXT_LIMIT = 1 << 20
};

void close_at_scope_end(const int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	errno = saved;
}

const char *file_kind_name(mode_t mode)
{
	switch (mode & S_IFMT) {
	case S_IFDIR:
		return "a folder";
	case S_IFLNK:
		return "a symbolic link";
	case S_IFIFO:
		return "a FIFO";
	case S_IFSOCK:
		return "a socket";
	default:
		return "a device";
	}
}

/*
 * Opening through /proc reaches the very file that was checked. Without /proc, the path may have
 * changed meanwhile, so the open must not block and the result is compared.
 */
static int reopen(int handle, const struct stat *checked, const char *path, int flags)
{
	char link[32];
	struct stat opened;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", handle);
	int fd = open(link, O_RDONLY | O_CLOEXEC);

	if (fd >= 0 || errno != ENOENT)
		return fd;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | flags);
	if (fd < 0 || (fstat(fd, &opened) == 0 && opened.st_dev == checked->st_dev &&
		       opened.st_ino == checked->st_ino))
		return fd;
	close(fd);
	errno = ESTALE;
	return -1;
}

struct error *file_open_regular(const char *path, int flags, int *fd, struct stat *status)
{
	AUTO_CLOSE int handle = open(path, O_PATH | O_CLOEXEC | flags);
	struct stat found;

	*fd = -1;
	if (handle < 0 || fstat(handle, &found))
		return error_errno(errno, "%s", path);
	if (!S_ISREG(found.st_mode))
		return error_new("%s: is %s, not a regular file", path,
				 file_kind_name(found.st_mode));
	*fd = reopen(handle, &found, path, flags);
	if (*fd < 0)
		return error_errno(errno, "%s", path);
	if (status)
		*status = found;
	return NULL;
}

uint64_t file_version(const struct stat *status)
{
	uint64_t changed = status->st_ctim.tv_sec * NS_PER_S + status->st_ctim.tv_nsec;
	uint64_t facts[] = {status->st_dev, status->st_ino, status->st_size, changed};
	/* The kernel stamps files by its tick, and some file systems by every other second. */
	uint64_t step = status->st_ctim.tv_nsec ? 20 * NS_PER_MS : 2 * NS_PER_S;

	return clock_ns(CLOCK_REALTIME) - changed > step ? hash_bytes(facts, sizeof(facts), 0) : 0;
}

struct error *file_read_some(int fd, size_t most, struct buffer *contents, size_t *got)
{
	uint8_t *room = buffer_grow(contents, most);
	ssize_t result;

	do
		result = read(fd, room, most);
	while (result < 0 && errno == EINTR);
	*got = MAX(result, 0);
	contents->size -= most - *got;
	return result < 0 ? error_cause(errno) : NULL;
}

struct error *file_read(const char *path, size_t limit, struct buffer *contents)
{
	AUTO_CLOSE int fd = -1;
	size_t start = contents->size, got;

	TRY(file_open_regular(path, 0, &fd, NULL));
	do {
		TRY(error_wrap(file_read_some(fd, READ_STEP, contents, &got), "%s", path));
		if (contents->size - start > limit)
			return error_new("%s: is larger than the limit of %zu bytes", path, limit);
	} while (got);
	return NULL;
}

char *file_read_text(const char *path)
{
	AUTO_BUFFER struct buffer contents = {0};
	struct error *error = file_read(path, SHORT_TEXT_LIMIT, &contents);

	if (error) {
		error_free(error);
		return NULL;
	}
	while (contents.size && isspace(contents.bytes[contents.size - 1]))
		contents.size--;
	return must_strdup(buffer_text(&contents));
}

struct error *file_write_all(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = write(fd, (const char *)bytes + done, size - done);

		if (written >= 0)
			done += written;
		else if (errno == EAGAIN) /* an inherited descriptor can be non-blocking */
			poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
		else if (errno != EINTR)
			return error_cause(errno);
	}
	return NULL;
}

const char *path_base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}
