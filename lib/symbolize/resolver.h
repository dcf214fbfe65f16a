/* The function at a location when a recording is read: the recorded one, or what can be found. */
#pragma once

#include "lib/symbolize/kernel/running_kernel.h"
#include "object/store.h"

/* Zeroed but for the first two. */
struct resolver {
	struct recording *recording;
	struct object_store *store;
	struct kernel kernel;
	struct map kernel_is_running; /* by module: 1 for no, 2 for yes */
	struct map past_jits;	      /* by module */
};

/* False if not even the start of a function is known. */
bool resolver_find(struct resolver *resolver, uint32_t location, struct symbol *found);

/* In explain.c: symbolizer_explain_module(). */
void resolver_explain(struct resolver *resolver, uint32_t module);

/* Warns of a perf.data's JIT map that was refused or leaves doubt. */
void resolver_explain_jit_map(struct resolver *resolver, uint32_t module);

void resolver_free(struct resolver *resolver);
