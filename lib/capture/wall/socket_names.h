/* Says where a live process's sockets lead. */
#pragma once

#include "base/buffer.h"
#include "base/hash.h"

/* Zeroed, it knows none. */
struct socket_names {
	struct map by_inode;
	int64_t rested_at; /* the kernel's lists are slow to read, so there is a rest after each */
};

/* Appends "TCP to 10.0.0.1:5432" or the like. `fd_path` is the descriptor's link in /proc. */
void socket_names_describe(struct socket_names *names, uint32_t tid, const char *fd_path,
			   uint64_t inode, struct buffer *text);

void socket_names_free(struct socket_names *names);
