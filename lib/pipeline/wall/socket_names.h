/*
 * Says where a live process's sockets lead. The kernel takes milliseconds to list them, which is
 * why this is left to the worker: the draining thread would miss waits meanwhile.
 */
#pragma once

#include "base/hash.h"

/* Zeroed, it knows none. */
struct socket_names {
	struct map by_inode;
	int64_t rested_at; /* from the lists that it has read */
};

/* A copy of `text` with "TCP with 10.0.0.1:5432" or the like for each "TCP socket:[INODE]". */
char *socket_names_resolve(struct socket_names *names, uint32_t tid, const char *text);

void socket_names_free(struct socket_names *names);
