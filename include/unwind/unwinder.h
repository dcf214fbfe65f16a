/* Registers and a stack copy in, user frames and a stop reason out. Reads no stack itself. */
#pragma once

#include "machine/address_space.h"
#include "object/store.h"

struct frame {
	uint64_t address; /* the location's: the run-time address less the mapping's bias */
	uint64_t sp;	  /* 0 unless the frame was found in a stack copy */
	uint32_t module;  /* 0 for a pc outside every mapping, and for a caller that was skipped */
	bool is_return; /* false for the innermost, a signal trampoline and an interrupted frame */
};

/* The rest of a frame that a copy would have held, but for a page that was not in memory. */
struct stack_hole {
	uint64_t start, end;
};

struct frames {
	struct frame *items; /* innermost first */
	size_t count, capacity;
	uint64_t outermost_sp;	/* as far as a stack copy was walked; else 0 */
	struct stack_hole hole; /* only with STACK_PAGE_ABSENT */
	bool left_goroutine;	/* the copy alone leads up to one of Go's changes of stack, and no
				   further */
	bool took_kernel_chain; /* past the copy's end */
};

struct unwinder;

/* Takes the architecture, byte order, method and depth limit from `run`, which it copies. */
struct unwinder *unwinder_create(const struct recording *recording, struct object_store *store,
				 const struct run *run);

/*
 * Replaces `frames` with the sample's user frames: at least the user pc, if the sample has one. A
 * sample without a stack copy gets as much of the kernel's user chain as can be trusted.
 */
enum stack_end unwinder_walk(struct unwinder *unwinder, const struct address_space *space,
			     const struct raw_sample *sample, struct frames *frames);

void unwinder_destroy(struct unwinder *unwinder);
DEFINE_AUTO(unwinder)
