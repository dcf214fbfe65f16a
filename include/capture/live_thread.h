/*
 * Reads a thread of a running process without stopping or signalling it. What was read is worth
 * something only with proof that the thread did not move meanwhile, and the same sp and pc are
 * none. So a look is timed, and is believed only once the switch records up to its end are in:
 *
 *	live_thread_look(), any further reads of the process, live_thread_end_look(),
 *	and later, at the record's turn in time order, look_is_proved()
 */
#pragma once

#include "base/buffer.h"
#include "capture/stack_wish.h"
#include "model/arch_id.h"
#include "model/runtime_reader.h"

#define NO_SYSTEM_CALL (-1)

struct system_call {
	enum arch_id arch; /* the process's */
	long number;
	uint64_t arguments[6];
};

/*
 * Makes `record`, which has its pid and tid, a RECORD_LOOK. Of a blocked thread it gets `call`,
 * and up to `stack_size` bytes of the stack, or what `wish` asks for, which `room` then holds.
 */
void live_thread_look(struct record *record, enum arch_id kernel, size_t stack_size,
		      const struct stack_wish *wish, struct buffer *room, struct system_call *call);

/* Gives the record its time. */
void live_thread_end_look(struct record *record);

/* `off_cpu_since`: the thread's last switch before the record was one off its CPU, at that time. */
static inline bool look_is_proved(const struct raw_look *look, uint64_t off_cpu_since)
{
	return off_cpu_since <= look->began;
}

struct watch;

/* From any thread: looks at the process's threads get `runtime_notes`, and are made anew. */
void watch_follow(struct watch *watch, uint32_t pid, struct runtime_reader reader);

/* From any thread: looks at that thread get more of its stack, and one is made anew. */
void watch_deepen(struct watch *watch, uint32_t tid, struct stack_wish wish);

/* For the unwinder. The sample borrows the look's stack, and `registers`. */
struct raw_sample look_as_sample(const struct raw_look *look, enum arch_id kernel,
				 uint64_t registers[static 2]);

/* The kernel function in which the thread sleeps, which Yama does not hide; or NULL. To be freed.
 */
char *live_thread_channel(uint32_t pid, uint32_t tid);
