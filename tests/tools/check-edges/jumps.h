/* Where a function can go on without a call: by a tail call, or into a part that was split off. */
#pragma once

#include "arch/arch.h"
#include "object/object.h"

struct jumps {
	ARRAY(uint64_t) targets; /* outside the function */
	bool has_indirect;	 /* one that is taken without a frame, so not a switch */
};

/* Reads every instruction in turn. The caller frees `targets`. */
struct jumps jumps_out_of(struct object *object, const struct symbol *function);
