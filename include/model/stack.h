/* Call chains, stored once: a stack is a location and the stack of its caller. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Why a chain ends where it does. Recordings store these numbers. */
enum stack_end {
	STACK_LOST,	      /* its definition was in a damaged part of the recording */
	STACK_COMPLETE,	      /* it reached the first frame */
	STACK_NOT_RECORDED,   /* no call chains were asked for */
	STACK_COPY_ENDED,     /* the next frame lies beyond a copy that was filled */
	STACK_DEPTH_LIMIT,    /* --max-stack, or the kernel's limit */
	STACK_NO_RULE,	      /* nothing says how to leave the outermost frame */
	STACK_BAD_FRAME,      /* the next frame failed a check of the safe walk */
	STACK_DROPPED,	      /* the recorder was behind */
	STACK_NO_REGISTERS,   /* the kernel gave no user registers or no stack copy */
	STACK_NO_FILE,	      /* the outermost frame's binary is not at hand */
	STACK_PAGE_ABSENT,    /* the copy stopped early, at a page that was not in memory */
	STACK_OTHER_STACK,    /* a signal handler ran on an alternate stack, and the copy holds only
				 that */
	STACK_CALLER_SKIPPED, /* the kernel's chain passed over a frameless function's caller */
	STACK_NO_USER_PART, /* the process was between programs, or ending: there is none to miss */
	STACK_GO_SWITCH,    /* Go's runtime had left the goroutine's stack for the thread's own */
	STACK_OVERWRITTEN,  /* the delivery of an exception had overwritten the return address */
	STACK_KERNEL_CUT,   /* the kernel's walk of its own stack ended before its entry code */
	STACK_UNSEEN,	    /* time of `wall-clock` in which nothing showed the thread's place */
	STACK_REGISTER_WITHHELD, /* /proc tells only sp and pc, and the next frame needs more */
	STACK_SHORT_COPY,	 /* the copy at a switch is small, and no later one was taken */
	STACK_END_COUNT = 32
};

/* A stack id below STACK_END_COUNT is the empty stack that ends for that reason. */
struct stack_node {
	uint32_t caller; /* a stack id, always below this node's own */
	uint32_t location;
};

static inline bool stack_is_empty(uint32_t stack)
{
	return stack < STACK_END_COUNT;
}

/* Whether more of the thread's memory than the kernel copied would have led on. */
static inline bool stack_end_needs_read(enum stack_end end)
{
	return end == STACK_COPY_ENDED || end == STACK_PAGE_ABSENT || end == STACK_OTHER_STACK;
}

/* Whether outputs put [truncated] at the chain's root. */
static inline bool stack_end_is_truncated(enum stack_end end)
{
	return end != STACK_COMPLETE && end != STACK_NOT_RECORDED && end != STACK_NO_USER_PART &&
	       end != STACK_UNSEEN;
}
