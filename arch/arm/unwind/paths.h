/*
 * Follows the paths through a piece of code, each branch target once. Paths that have made no call
 * come first: they are the ones sure to exist, since a callee may never return.
 */
#pragma once

#include "base/hash.h"
#include "frame_state.h"

#define PASSED_CALLS 8

struct path {
	uint64_t address;
	enum isa isa;
	uint8_t it_state;
	uint8_t assumed; /* a condition that holds on this path */
	bool unsettled;	 /* sp here depends on the flags, which a sample does not have */
	bool has_called;
	bool is_returning; /* the instruction before was a call */
	uint8_t passed_count;
	uint32_t passed_calls[PASSED_CALLS]; /* return addresses; see path_can_note_call() */
	struct frame_state state;	     /* last, as its slots are */
};

enum verdict {
	GO_ON,
	END_PATH,
	END_ALL
};

struct explorer;

typedef enum verdict explorer_hook(struct explorer *explorer, const struct path *path,
				   const struct arm_instruction *instruction);

struct explorer {
	const struct code *code;
	uint64_t function_start, function_end; /* equal if unknown */
	unsigned budget;		       /* instructions left to read */

	explorer_hook *before;	 /* each instruction, run or not; may be NULL */
	explorer_hook *transfer; /* after the operation of one that leaves the straight line */
	void (*data)(struct explorer *explorer,
		     uint64_t end); /* a jump table ends here; may be NULL */
	void *context;

	ARRAY(struct path) pending[2]; /* by has_called */
	struct map visited;
};

/* A path that starts at a function's first instruction. */
void path_init(struct path *path, enum isa isa, uint64_t address);

/* A path that starts at any instruction, or on the return from a call. */
void path_init_at_site(struct path *path, enum isa isa, const struct code_site *site);

/* An explorer within the site's code and function. */
struct explorer explorer_at_site(const struct code_site *site, unsigned budget, void *context);

/* Runs until a hook ends it, or until the paths or the budget are used up. */
void explorer_run(struct explorer *explorer, const struct path *start);

static inline bool explorer_is_in_function(const struct explorer *explorer, uint64_t address)
{
	return address >= explorer->function_start && address < explorer->function_end;
}

/* Whether this is 32-bit code, and sp is where it was at the origin. */
static inline bool path_can_note_call(const struct path *path)
{
	return path->isa != ISA_A64 && value_is_original(path->state.registers[ARM_SP], ARM_SP);
}

/* As a call that ends at the path's address leaves it in lr. */
static inline uint32_t path_return_address(const struct path *path)
{
	return (uint32_t)path->address | (path->isa == ISA_THUMB);
}
