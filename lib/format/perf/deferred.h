/*
 * With a new kernel, a sample can leave out its user chain, which follows in a record of its own
 * when the thread leaves the kernel. A cookie pairs them; either can come first in the file.
 */
#pragma once

#include "base/hash.h"
#include "format/perf_reader.h"

/* Set `sink`, and zero the rest. */
struct deferred_chains {
	struct record_sink sink;
	struct map waiting;		   /* samples, by cookie */
	struct map chains, earlier_chains; /* of this round and the last, by cookie */
	struct map exit_times;		   /* by tid */
};

/* Passes the sample on with its chain, now or later. */
struct error *deferred_take_sample(struct deferred_chains *deferred, uint64_t cookie,
				   const struct record *record);

/* `body` follows the record's header. */
struct error *deferred_take_chain(struct deferred_chains *deferred, struct cursor *body);

void deferred_note_exit(struct deferred_chains *deferred, const struct record *record);

/*
 * Ends a round. Passes on, without chains, the samples of threads that had exited by `*time`, or
 * all if it is UINT64_MAX. Then lowers `*time` to before the oldest sample that still waits.
 */
struct error *deferred_settle(struct deferred_chains *deferred, uint64_t *time);

void deferred_free(struct deferred_chains *deferred);
