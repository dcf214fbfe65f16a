/* The true call chain, from watching calls and returns; and running on past what only repeats. */
#pragma once

#include "base/hash.h"
#include "target.h"

struct activation {
	uint64_t return_address, sp;
	bool is_thumb;
};

struct shadow {
	ARRAY(struct activation) calls; /* outermost first */
	struct map return_sites;
	bool changes_stacks;  /* as Go does, so sp tells nothing */
	bool is_in_vdso;      /* which loops until no tick comes between its steps */
	bool is_in_long_jump; /* sp has moved, and the pc has yet to */

	unsigned patience; /* steps without news before the target may run freely */
	struct map seen;   /* by pc and depth */
	struct {
		unsigned steps;
		size_t floor;		     /* the least depth */
		struct activation loop_exit; /* of a loop at that depth, if any */
		struct snapshot last_turn;
		bool is_stuck;
	} stale;
};

enum progress {
	WENT_ON,
	CHANGED_FRAME,
	JUMPED_OUT, /* as longjmp() does, whose callers are a matter of opinion */
};

/* Moves the target on by one instruction, or further where nothing new has happened for long. */
enum progress shadow_advance(struct shadow *shadow, struct target *target);

/* Runs until the innermost call has returned. */
void shadow_finish_call(struct shadow *shadow, struct target *target);

void shadow_free(struct shadow *shadow);
