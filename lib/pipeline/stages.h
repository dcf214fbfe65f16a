/* The steps between a source's records and a sink: time order, machine, unwinder, interned stacks.
 */
#pragma once

#include "base/parse.h"
#include "machine/machine.h"

struct live_reads;

struct stages_options {
	uint32_t run;
	struct host *host;
	bool defers_unwinding; /* samples stop at the user pc, and come with their stack copy */
	struct sample_sink sink;
	struct live_reads *reads; /* or NULL */
	bool native_only;	  /* `reads` are not for interpreters' frames */
};

struct stages;

/* The run must have its architecture, byte order and call-graph mode. */
struct stages *stages_create(struct recording *recording, struct object_store *store,
			     const struct stages_options *options);

struct capture_info;

/* Before any record: the run's first event is `wall-clock`. The stages own the result. */
struct wall_clock *stages_add_wall_clock(struct stages *stages, const struct capture_info *info);

/* Takes over the record, and holds it until it is settled. */
void stages_add(struct stages *stages, struct record *record);

/* Passes on all that is not later than `time`, and more while over `most_held` bytes are held. */
struct error *stages_settle(struct stages *stages, uint64_t time, size_t most_held);

/* The bytes of the records that wait. */
size_t stages_footprint(const struct stages *stages);

/* What this run's records have told of an event so far. */
struct event_tally {
	uint64_t samples, weight, lost, lost_in_kernel, throttles;
	uint64_t with_data_address, stacks_dropped;
};

struct event_tally stages_tally(const struct stages *stages, uint32_t event);

/* How many threads and processes have ended so far. */
uint64_t stages_exits(const struct stages *stages);

/* Whether reports of mappings and tasks have been lost so far. */
struct gaps {
	bool are_possible, are_certain;
	/* Sampled since a gap; empty it once they are described anew. */
	struct id_list doubted_pids;
};

struct gaps *stages_gaps(struct stages *stages);

/* Sets `keep` for each module that is mapped, or was at `time`, or is in a record that waits. */
void stages_mark_modules(struct stages *stages, uint64_t time, bool *keep);

/* After recording_forget_stacks(), and after recording_forget(). */
void stages_forget_stacks(struct stages *stages);
void stages_forget(struct stages *stages, const bool *keep);

void stages_destroy(struct stages *stages);
DEFINE_AUTO(stages)
