/*
 * Follows a process's /tmp/perf-PID.map. Anyone can write to /tmp, and the reader may be root: so
 * the map must be a regular file, not a link, and belong to root or to the process's user.
 */
#pragma once

#include <sys/stat.h>

#include "jit_map.h"
#include "model/warning.h"

struct jit_watch {
	struct jit_map map;
	uint32_t pid, inner_pid; /* as we see it, and as it sees itself */
	uid_t owner;
	int64_t born;	 /* in seconds since 1970: what was written earlier is another process's */
	int folder;	 /* its own /tmp if that is not ours, else -1 */
	int fd;		 /* or -1 */
	bool is_live;	 /* the process ran when the watch began */
	bool is_over;	 /* the process has ended, and all is read */
	uint64_t tail;	 /* a hash of the last bytes read, to notice a rewrite */
	char *complaint; /* why a map was not used, or NULL */
};

/* For a live process. If it is gone already, it counts as born at `otherwise_born`. */
void jit_watch_start(struct jit_watch *watch, uint32_t pid, int64_t otherwise_born);

/* For a process of the past: the map must be ours or root's. */
void jit_watch_start_past(struct jit_watch *watch, uint32_t pid);

/* Reads what is new, and returns whether there was any. */
bool jit_watch_poll(struct jit_watch *watch, bool last);

/* Warns of what the answers leave unnamed or in doubt. */
void jit_watch_explain(const struct jit_watch *watch, const struct jit_queries *queries,
		       struct warnings *warnings);

void jit_watch_free(struct jit_watch *watch);
