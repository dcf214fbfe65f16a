/*
 * Makes one call fail in the program that loads it, and in none that it starts.
 *
 *   FAIL_KIND=write|allocation   which calls are counted; writes only to regular files
 *   FAIL_AT=N                    the Nth fails, counting from 1; with 0, none
 *   FAIL_TOTAL=FILE              gets the number of calls, at exit
 */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *pointer, size_t size);

static enum kind {
	NOTHING,
	WRITES,
	ALLOCATIONS
} counted;
static atomic_ulong calls;
static unsigned long failing_call;
static pid_t owner;

static bool fails(enum kind kind, int code)
{
	if (kind != counted || ++calls != failing_call || getpid() != owner)
		return false;
	errno = code;
	return true;
}

static bool write_fails(int fd)
{
	struct stat status;

	return counted == WRITES && fd != STDERR_FILENO && fstat(fd, &status) == 0 &&
	       S_ISREG(status.st_mode) && fails(WRITES, ENOSPC);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
void *malloc(size_t size)
{
	return fails(ALLOCATIONS, ENOMEM) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	return fails(ALLOCATIONS, ENOMEM) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *pointer, size_t size)
{
	return fails(ALLOCATIONS, ENOMEM) ? NULL : __libc_realloc(pointer, size);
}

ssize_t write(int fd, const void *bytes, size_t size)
{
	return write_fails(fd) ? -1 : syscall(SYS_write, fd, bytes, size);
}

ssize_t writev(int fd, const struct iovec *pieces, int count)
{
	return write_fails(fd) ? -1 : syscall(SYS_writev, fd, pieces, count);
}

int fsync(int fd)
{
	return write_fails(fd) ? -1 : syscall(SYS_fsync, fd);
}

int fdatasync(int fd)
{
	return write_fails(fd) ? -1 : syscall(SYS_fdatasync, fd);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static ssize_t write_stdout(void *cookie, const char *bytes, size_t size)
{
	ssize_t written = write(STDOUT_FILENO, bytes, size);

	(void)cookie;
	return written < 0 ? 0 : written;
}

__attribute__((constructor)) static void start(void)
{
	const char *kind = getenv("FAIL_KIND"), *at = getenv("FAIL_AT");

	unsetenv("LD_PRELOAD");
	if (!kind || !at)
		return;
	owner = getpid();
	failing_call = strtoul(at, NULL, 10);
	counted = strcmp(kind, "write") == 0 ? WRITES : ALLOCATIONS;
	/* stdio's own calls of write() cannot be interposed. */
	if (counted == WRITES)
		stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_stdout});
}

__attribute__((destructor)) static void finish(void)
{
	const char *path = getenv("FAIL_TOTAL");
	unsigned long total = calls;

	if (!path || getpid() != owner)
		return;
	counted = NOTHING;

	FILE *file = fopen(path, "w");

	if (file) {
		fprintf(file, "%lu\n", total);
		fclose(file);
	}
}
