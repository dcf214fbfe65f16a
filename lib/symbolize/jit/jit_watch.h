/*
 * Follows the file in which a process lists its code: the jitdump that it has mapped, or else its
 * /tmp/perf-PID.map. Anyone can write to /tmp, and the reader may be root: so a map must be a
 * regular file, not a link, and belong to root or to the process's user.
 */
#pragma once

#include <sys/stat.h>

#include "jit_dump.h"
#include "model/record.h"

struct jit_watch {
	struct code_log log;	 /* owns its descriptor */
	uint32_t pid, inner_pid; /* as we see it, and as it sees itself */
	uid_t owner;
	int64_t born;	 /* in seconds since 1970: what was written earlier is another process's */
	int folder;	 /* its own /tmp if that is not ours, else -1 */
	bool is_live;	 /* the process ran when the watch began */
	bool is_over;	 /* the process has ended, and all is read */
	uint64_t tail;	 /* a hash of the last bytes read, to notice a rewrite */
	char *complaint; /* why a file was not used, or NULL */
	struct code_entry unfinished; /* a map's last line, if it has no end; owns its name */
	char *dump_path;	      /* NULL while it follows a map */
	struct jit_dump_header dump;  /* its size is 0 until it has been written */
};

/* For a live process. If it is gone already, it counts as born at `otherwise_born`. */
void jit_watch_start(struct jit_watch *watch, uint32_t pid, int64_t otherwise_born);

/* For a process of the past: the map must be ours or root's. */
void jit_watch_start_past(struct jit_watch *watch, uint32_t pid);

/* Turns to the jitdump file of that mapping. False if it cannot be opened. */
bool jit_watch_take_dump(struct jit_watch *watch, const struct raw_mapping *marker);

/* Reads what is new in the file that is open. */
void jit_watch_read(struct jit_watch *watch, struct entry_visitor visitor);

/* Also looks for a new map, and for the process's end. */
void jit_watch_poll(struct jit_watch *watch, bool last, struct entry_visitor visitor);

/* For the caller to free. */
char *jit_watch_path(const struct jit_watch *watch);

/* Nothing can be looked up after this. */
void jit_watch_close(struct jit_watch *watch);

void jit_watch_free(struct jit_watch *watch);
