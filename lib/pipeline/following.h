/* Gives each process that has an interpreter a reader for it, as early as that can be known. */
#pragma once

#include "capture/live_thread.h"
#include "live_reads.h"
#include "runtime/runtimes.h"

struct following {
	struct runtimes *runtimes;
	struct object_store *store;
	struct live_reads *reads;
	struct watch *watch; /* of waits; or NULL */
};

/* As the record arrives, long before its turn, so that a program's start is read too. */
void follow_from_mapping(struct following following, const struct record *record);

/* After the walk of its stack: for a process that was forked, or was running already. */
void follow_from_sample(struct following following, const struct record *record,
			const struct address_space *space);
