/* Reads one function from its first instruction: how far it goes, and where it leads. */
#pragma once

#include "arch/arm/unwind/frame_state.h"

struct extent {
	uint64_t end;		/* of its instructions and the data among them */
	bool returns;		/* some path returns with the sp and lr that it came with */
	bool has_tail_call;	/* or goes elsewhere with them */
	bool is_unsound;	/* some path does what no function does */
	bool has_unread_switch; /* it jumps within its frame, to places that could not be read */
	unsigned steps;		/* instructions read */
};

/* Reads no further than `limit`. Appends the functions that it calls to `callees`. */
struct extent extent_read(const struct code *code, enum isa isa, uint64_t start, uint64_t limit,
			  struct call_targets *callees);
