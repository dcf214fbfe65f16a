/* The target as armprof's unwinder sees it. */
#pragma once

#include "model/runtime_reader.h"
#include "target.h"
#include "unwind/unwinder.h"

struct process {
	const struct target *target;
	struct recording *recording;
	struct search_paths paths;
	struct object_store *store;
	struct unwinder *unwinder;
	struct address_space space;
	uint32_t program;    /* its module */
	struct object *twin; /* gives the program's names to the output, never to the unwinder */
	struct frames frames;
	struct runtime_reader runtime; /* zeroed if it has none */
};

void process_open(struct process *process, const struct target *target, enum call_graph call_graph,
		  const char *twin);
void process_close(struct process *process);

/* Walks the stack as it is now, into `frames`. */
enum stack_end process_unwind(struct process *process);

struct frame process_locate(struct process *process, uint64_t runtime_addr);

/* NULL if there is none. */
const struct symbol *process_function(const struct process *process, struct frame frame);

void process_print_frame(const struct process *process, struct frame frame);
