/* One thread's time, from the moment up to which samples have told of it. */
#pragma once

#include "held_stack.h"
#include "machine/machine.h"
#include "socket_names.h"

struct life {
	uint32_t pid, tid, cpu;
	enum thread_state state;
	bool is_unsure;	    /* `state` is a guess, which the next record of the thread corrects */
	uint64_t since;	    /* the time before it has been told, or is `unsampled` */
	uint64_t unsampled; /* time on a CPU for which no sample has stood yet */

	/* Of the wait that is under way, or is about to begin. */
	uint64_t off_cpu_since;
	bool was_looked_at;
	struct held_stack stack;
	struct record *departure; /* without its stack, while a longer copy would help */
	char *what;
	uint32_t holder_tid, waker_pid, waker_tid;
};

/* What all lives share. */
struct lives {
	struct recording *recording;
	struct machine *machine;
	struct sample_sink sink;
	uint64_t period_ns;
	struct map by_tid;
	struct socket_names sockets;
	struct map stranger_names; /* of wakers that are not measured */
	bool are_switches_lost;	   /* so a wait may be several, and has no stack */
	uint64_t unseen_waits, unseen_ns, running_ns;
};

static inline struct life *lives_find(const struct lives *lives, uint32_t tid)
{
	return map_get_pointer(&lives->by_tid, tid);
}

/* Tells of the time up to `time` in the present state. Any call that tells can void all ids. */
struct error *life_advance(struct lives *lives, struct life *life, uint64_t time, bool goes_on);

/* Tells of a sample of the CPU clock, with no more weight than the thread has run. */
struct error *life_take_sample(struct lives *lives, struct life *life, const struct sample *sample);

/* Tells of the time on a CPU that samples have not stood for; but for `all`, if it is much. */
struct error *life_tell_unsampled(struct lives *lives, struct life *life, bool all);

void life_clear_wait(struct life *life);
void life_destroy(void *life);
