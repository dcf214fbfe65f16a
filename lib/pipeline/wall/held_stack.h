/* A stack that outlasts the recording's ids, as that of a wait must. */
#pragma once

#include "base/buffer.h"
#include "model/recording.h"

struct held_frame {
	uint64_t address;
	uint32_t module;
	enum location_kind kind;
	size_t script_name; /* its offset in `script_names` plus 1, or 0 */
};

/* Zeroed, it holds none. */
struct held_stack {
	ARRAY(struct held_frame) frames; /* innermost first */
	struct buffer script_names;	 /* no file could give these again */
	enum stack_end end;
	uint32_t id; /* 0 once the recording has forgotten it, or `end` has been changed */
};

void held_stack_set(struct held_stack *held, const struct recording *recording, uint32_t stack);

static inline void held_stack_set_end(struct held_stack *held, enum stack_end end)
{
	held->end = end;
	held->id = 0;
}

static inline bool held_stack_is_known(const struct held_stack *held)
{
	return held->frames.count;
}

/* Its id in the recording as that is now. */
uint32_t held_stack_id(struct held_stack *held, struct recording *recording);

void held_stack_free(struct held_stack *held);
