/* Decides when a recorder forgets its tables, so that its memory stays level however long it runs.
 */
#pragma once

#include "budget.h"
#include "stages.h"

enum forgetting {
	FORGET_NOTHING,
	FORGET_STACKS, /* and threads: cheap, since names and rules stay */
	FORGET_ALL     /* but for the modules that are still mapped */
};

/* Zeroed but for the first three. */
struct forgetter {
	struct recording *recording;
	struct stages *stages;
	struct budget *budget;
	bool *keep; /* after FORGET_ALL: by module */
	size_t modules_then;
	uint64_t next_look;
};

/* Cheap enough to ask after each sample. */
static inline bool forgetter_has_many_stacks(const struct forgetter *forgetter)
{
	/* A stack costs some 24 bytes in all, and a thread 100. */
	return forgetter->recording->stacks.count + 4 * forgetter->recording->threads.count >
	       forgetter->budget->total / 128;
}

/* `time` is on the samples' clock; `sink_bytes` is the memory that the user asked the sink to hold.
 */
enum forgetting forgetter_decide(struct forgetter *forgetter, uint64_t time, size_t sink_bytes);

/* After FORGET_ALL has been carried out. */
void forgetter_note_done(struct forgetter *forgetter, size_t sink_bytes);
