/* Puts into words what a blocked thread waits for. */
#pragma once

#include "capture/live_thread.h"

/* Zeroed but for the first two members, it is ready. */
struct wait_words {
	/* Whether a number that the process holds is the tid of one of its threads. */
	bool (*is_thread)(const void *context, uint32_t pid, uint32_t tid);
	const void *context;
	struct buffer text;
};

/* Sets the look's `what`, which lasts until the next call, and its `holder_tid`. */
void wait_words_add(struct wait_words *words, const struct system_call *call,
		    struct record *record);
