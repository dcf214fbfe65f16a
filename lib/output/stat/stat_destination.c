#include "output/stat_destination.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

static int standard_descriptor(const char *path)
{
	if (!path || !strcmp(path, "/dev/stderr"))
		return STDERR_FILENO;
	return !strcmp(path, "-") || !strcmp(path, "/dev/stdout") ? STDOUT_FILENO : -1;
}

static int open_path(struct stat_destination *file, bool append)
{
	int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | (append ? O_APPEND : 0);
	int fd = open(file->path, flags | O_EXCL, 0666);
	struct stat status;

	file->was_created = fd >= 0;
	if (fd < 0 && errno == EEXIST)
		fd = open(file->path, flags, 0666);
	file->must_empty = fd >= 0 && !append && !fstat(fd, &status) && S_ISREG(status.st_mode);
	return fd;
}

static struct error *write_error(const struct stat_destination *file)
{
	return error_errno(errno ?: EIO, "cannot write to %s", file->path);
}

struct error *stat_destination_open(struct stat_destination *file, const char *path, bool append)
{
	int standard = standard_descriptor(path);

	*file = (struct stat_destination){.path = path};
	if (standard >= 0)
		file->path = standard == STDOUT_FILENO ? "standard output" : "standard error";

	/* A stream of its own has a buffer, so a result is not torn by the workload's output. */
	int fd = standard >= 0 ? fcntl(standard, F_DUPFD_CLOEXEC, 3) : open_path(file, append);

	if (fd < 0)
		return write_error(file);
	file->stream = fdopen(fd, "w");
	if (file->stream)
		return NULL;

	struct error *error = write_error(file);

	close(fd);
	return error;
}

FILE *stat_destination_use(struct stat_destination *file)
{
	/* If this fails, so will the writes. */
	if (file->must_empty && !file->is_used)
		(void)!ftruncate(fileno(file->stream), 0);
	file->is_used = true;
	return file->stream;
}

struct error *stat_destination_flush(struct stat_destination *file)
{
	return fflush(file->stream) || ferror(file->stream) ? write_error(file) : NULL;
}

struct error *stat_destination_close(struct stat_destination *file)
{
	if (file->was_created && !file->is_used)
		unlink(file->path);
	return file->stream && fclose(TAKE(file->stream)) ? write_error(file) : NULL;
}
