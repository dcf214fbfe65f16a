/* Follows x86 code along its branches, with sp and bp in terms of their values at the outset. */
#pragma once

#include "arch/x86/decode.h"

struct x86_value {
	enum {
		FROM_NOWHERE,
		FROM_SP,
		FROM_BP,
		FROM_ALIGNED_SP, /* sp after it was rounded down */
	} origin;
	bool is_loaded; /* it is what memory held at that address */
	int64_t offset;
};

struct x86_state {
	uint64_t pc;
	struct x86_value sp, bp;
	struct x86_value bp_slot;   /* where the original bp was saved */
	struct x86_value top_write; /* the highest slot pushed */
	/* Padding after a call may end a function. If nothing is popped after it, it did. */
	struct x86_value sp_at_padding;
	unsigned calls; /* on the way here; any might be one that never returns */
};

struct x86_trace {
	bool arrived;
	struct x86_state state; /* if it arrived */
	bool met_call;
	struct x86_state at_call; /* the first one met */
};

/* From the first instruction of the site's function to its pc. */
struct x86_trace x86_trace_from_start(const struct code_site *site, unsigned word_size);

/* From the site's pc to a return, by way of as few calls as there can be. */
struct x86_trace x86_trace_to_return(const struct code_site *site, unsigned word_size);

static inline bool x86_is_address(struct x86_value value)
{
	return value.origin != FROM_NOWHERE && !value.is_loaded;
}

static inline bool x86_same_address(struct x86_value a, struct x86_value b)
{
	return x86_is_address(a) && x86_is_address(b) && a.origin == b.origin &&
	       a.offset == b.offset;
}
