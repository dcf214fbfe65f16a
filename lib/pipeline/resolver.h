/* The steps between a source and a sink: time order, machine, unwinder, interned stacks. */
#pragma once

#include "base/parse.h"
#include "format/data.h"
#include "machine/machine.h"
#include "symbolize/namer.h"

struct resolver_options {
	uint32_t run;
	struct namer *namer;   /* for a live run, else NULL */
	uint64_t clock_offset; /* see struct machine_options */
	bool defers_unwinding; /* samples stop at the user pc, and come with their stack copy */
	struct stored_sample_sink sink;
};

struct resolver;

/* The run must have its architecture, byte order and call-graph mode. */
struct resolver *resolver_create(struct recording *recording, struct object_store *store,
				 const struct resolver_options *options);

/* Takes over the record, and holds it until it is settled. */
void resolver_add(struct resolver *resolver, struct record *record);

/* Passes on all that is not later than `time`, and more while over `most_held` bytes are held. */
struct error *resolver_settle(struct resolver *resolver, uint64_t time, size_t most_held);

/* The bytes of the records that wait. */
size_t resolver_footprint(const struct resolver *resolver);

/* What this run's records have told of an event so far. */
struct event_tally {
	uint64_t samples, weight, lost, throttles;
	uint64_t with_data_address, stacks_dropped;
};

struct event_tally resolver_tally(const struct resolver *resolver, uint32_t event);

/* How many threads and processes have ended so far. */
uint64_t resolver_exits(const struct resolver *resolver);

/* Whether reports of mappings and tasks have been lost so far. */
struct gaps {
	bool are_possible, are_certain;
	struct id_list
		doubted_pids; /* sampled since a gap; empty it once they are described anew */
};

struct gaps *resolver_gaps(struct resolver *resolver);

void resolver_destroy(struct resolver *resolver);
DEFINE_AUTO(resolver)
