/* Names a recording's locations from the symbols that simpleperf stores. */
#pragma once

#include "model/recording.h"
#include "simpleperf.h"

/* JIT code whose addresses mean one thing. Code that reuses an address goes to another. */
struct jit_generation {
	uint32_t module;
	struct symbols symbols; /* by address, without overlap */
};

/* Set the first three fields, and zero the rest. */
struct stored_names {
	struct recording *recording;
	struct simpleperf_sections *sections;
	uint32_t first_location; /* of this input */

	ARRAY(struct jit_generation) generations;
	struct map jit_module_by_file, kernel_module_by_address, seen_pids;
	struct map start_up_code; /* by run-time address, in words */
};

/* Takes note of a mapping, and corrects what simpleperf means in its own way. */
void stored_names_take_mapping(struct stored_names *names, struct record *record, bool is_jit);

/*
 * The first time for a process: the JIT code that its perf map listed, for which the file has no
 * mappings, and the module for them.
 */
const struct symbol *stored_names_take_perf_map(struct stored_names *names, uint32_t pid,
						size_t *count, uint32_t *module);

/* Whether it lies in a function that starts a thread. */
bool stored_names_is_start_up(const struct stored_names *names, uint64_t runtime_addr);

/* After the last sample. */
void stored_names_apply(struct stored_names *names);

void stored_names_free(struct stored_names *names);
