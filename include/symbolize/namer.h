/* Gives locations their functions on the machine where the code runs, for the recording to keep. */
#pragma once

#include "object/store.h"

struct namer;

struct namer *namer_create(struct recording *recording, struct object_store *store);

/* One that only answers namer_kernel_function(), for a perf.data. */
struct namer *namer_create_for_reader(struct recording *recording, struct object_store *store);

/* The module and the location's address for a run-time kernel address at a time on CLOCK_MONOTONIC.
 * Reads /proc on first use. */
uint32_t namer_kernel_module(struct namer *namer, uint64_t runtime_addr, uint64_t time,
			     uint64_t *address);

/* The name of the kernel's function at a location; NULL if it is unknown. */
const char *namer_kernel_function(struct namer *namer, uint32_t location);

/* False only where the kernel lists its functions, and none of them holds the address. */
bool namer_may_be_kernel_code(struct namer *namer, uint32_t module, uint64_t address);

/*
 * Follows a JIT module's process from now on. `dump` is NULL, or the mapping by which the process
 * tells of its jitdump file.
 */
void namer_watch_jit(struct namer *namer, uint32_t module, const struct raw_mapping *dump);

/* Called for each location that gets a function. */
struct naming_sink {
	void (*named)(void *context, uint32_t location);
	void *context;
};

enum naming_round {
	NAME_WHAT_IS_QUICK, /* the rest gets a small share of the time, or waits for another kind */
	NAME_ALL,
	NAME_LAST, /* also warns of what stays unnamed on this machine, such as a hidden kallsyms */
};

/* Names the locations added since the last call, and JIT locations whose map has grown since. */
void namer_run(struct namer *namer, enum naming_round round, struct naming_sink sink);

/* After a round of NAME_ALL, and just before recording_forget() with the same `keep`. */
void namer_forget(struct namer *namer, const bool *keep);

void namer_destroy(struct namer *namer);
DEFINE_AUTO(namer)
