/* Gives a wait its stack: from the kernel's sample at the switch, from a later look, or both. */
#pragma once

#include "life.h"

/* Unwinds a sample of the record's thread, and gives the id of its stack. */
struct stack_source {
	uint32_t (*build)(void *context, const struct record *record,
			  const struct raw_sample *sample);
	void *context;
};

void wait_take_departure(struct lives *lives, struct life *life, const struct stack_source *source,
			 const struct record *departure);

/* The look must have been proved. */
void wait_take_look(struct lives *lives, struct life *life, const struct stack_source *source,
		    const struct record *record);
