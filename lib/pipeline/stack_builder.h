/* Unwinds a sample, joins its kernel and user frames, and interns the result. */
#pragma once

#include "base/parse.h"
#include "runtime/runtimes.h"

struct stack_builder;

/* `run` says how to unwind. `runtimes`, unless NULL, adds the frames of interpreted code. */
struct stack_builder *stack_builder_create(struct recording *recording, struct object_store *store,
					   const struct run *run, struct runtimes *runtimes);

/* `kernel` holds the locations of the sample's kernel frames, innermost first. */
uint32_t stack_builder_build(struct stack_builder *builder, const struct address_space *space,
			     const struct raw_sample *sample, const struct id_list *kernel);

/* Where the last sample's chain ended, and why. */
struct walk_outcome {
	enum stack_end end;
	uint64_t outermost_sp; /* the rest as in struct frames */
	struct stack_hole hole;
	bool left_goroutine, took_kernel_chain;
};

struct walk_outcome stack_builder_outcome(const struct stack_builder *builder);

/* After recording_forget_stacks(). */
void stack_builder_forget(struct stack_builder *builder);

void stack_builder_destroy(struct stack_builder *builder);
