/* What to read of one thread's stack, past the usual copy. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

struct stack_wish {
	uint64_t bottom, top;  /* of the stack; both 0 for nothing */
	uint64_t under_signal; /* from here up where a handler's own stack hides sp; or 0 */
	size_t most;
};

static inline bool stack_wish_holds(const struct stack_wish *wish, uint64_t sp)
{
	return sp >= wish->bottom && sp < wish->top;
}

/* How much to read from `sp`, beside a copy of that size. */
static inline size_t stack_wish_size(const struct stack_wish *wish, uint64_t sp, size_t copy_size)
{
	size_t wished = stack_wish_holds(wish, sp) ? (size_t)MIN(wish->top - sp, wish->most) : 0;

	return MAX(copy_size, wished);
}
