/* Keeps a started command off the screen and the keyboard, and shows the end of its output later.
 */
#pragma once

#include "base/buffer.h"

/* Zeroed, it holds nothing, and all calls but the first do nothing. */
struct held_output {
	bool is_open;
	int fd, originals[3];
	struct buffer text;
	uint64_t dropped;
};

/* Replaces those of this process's standard descriptors that are terminals, for a fork. */
struct error *held_output_begin(struct held_output *output);

/* After the fork: puts them back. */
void held_output_leave_to_child(struct held_output *output);

/* Takes what has come. Returns the descriptor to wait on for more, or -1. */
int held_output_read(struct held_output *output);

/* To standard error, and ends it. */
void held_output_print(struct held_output *output);
