/* Files and descriptors. Every descriptor is close-on-exec. */
#pragma once

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"

/* musl lacks it. */
#ifndef TEMP_FAILURE_RETRY
#define TEMP_FAILURE_RETRY(call)                                                                   \
	({                                                                                         \
		long result_;                                                                      \
		do                                                                                 \
			result_ = (long)(call);                                                    \
		while (result_ == -1 && errno == EINTR);                                           \
		result_;                                                                           \
	})
#endif

void close_at_scope_end(const int *fd);

/* On a local descriptor, which may be -1. */
#define AUTO_CLOSE __attribute__((cleanup(close_at_scope_end)))

/* "a folder", "a FIFO" and so on, for what is not a regular file. */
const char *file_kind_name(mode_t mode);

/*
 * Opens a regular file for reading. A FIFO, device or folder is refused without being opened, so
 * a path from a recording or a target is safe. `flags` may hold O_NOFOLLOW; `status` may be NULL.
 */
struct error *file_open_regular(const char *path, int flags, int *fd, struct stat *status);

/* A number that any write to the file would change; 0 if it was written too lately to tell. */
uint64_t file_version(const struct stat *status);

/* Appends what one read() gives; `got` is 0 at the end. The error says only the cause. */
struct error *file_read_some(int fd, size_t most, struct buffer *contents, size_t *got);

/* Appends a whole regular file, as in /proc and /sys too. One over `limit` bytes is refused. */
struct error *file_read(const char *path, size_t limit, struct buffer *contents);

/* A short text file without its trailing white space, or NULL. The caller frees it. */
char *file_read_text(const char *path);

/* Writes everything. The error says only the cause. */
struct error *file_write_all(int fd, const void *bytes, size_t size);

/* What follows the last slash. */
const char *path_base_name(const char *path);
