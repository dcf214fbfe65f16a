/* A regular file that exists only as a descriptor. */
#pragma once

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Positioned at its start. */
static inline int memory_file(const void *bytes, size_t size)
{
	int fd = memfd_create("input", MFD_CLOEXEC);

	if (fd < 0 || (size && pwrite(fd, bytes, size, 0) != (ssize_t)size))
		abort();
	return fd;
}
