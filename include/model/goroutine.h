/* What a proved read found of a Go thread that had left its goroutine's stack. */
#pragma once

#include "base/buffer.h"
#include "model/record.h"

/* Go 1.25 took a word out of the saved registers, so lr is in one of two. */
#define GOROUTINE_LR_PLACES 2

struct goroutine {
	uint64_t system_sp; /* where work on the thread's own stack starts */
	bool is_running;    /* the thread has a goroutine, which all but the stacks are from */
	uint64_t sp, pc, lr[GOROUTINE_LR_PLACES]; /* as the runtime last saved them */
	struct far_stack stack, system_stack;	  /* empty where the sample's own copy serves */
};

/* Appends it to a runtime reader's notes. */
void goroutine_put(const struct goroutine *goroutine, struct buffer *notes);

/* False if the notes are of another kind. The stacks point into them. */
bool goroutine_from_notes(struct payload notes, struct goroutine *goroutine);
