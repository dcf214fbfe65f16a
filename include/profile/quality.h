/* How far a profile can be trusted: the warnings that only reading can raise. */
#pragma once

#include "profile/profile.h"

#define ALL_EVENTS UINT32_MAX

/* In samples that were kept. Those recorded without a call chain count as neither. */
struct stack_quality {
	uint64_t complete, truncated;
	uint64_t without_user_part;
	double unseen_percent; /* of `wall-clock`: the time that has no stack at all */
	uint32_t module;       /* where most of the truncated stacks end */
	enum stack_end reason; /* why most of those do */
};

struct stack_quality quality_of_stacks(const struct profile *profile, uint32_t event);

/* Rounded down, so that 100.0 means all. */
double quality_complete_percent(const struct stack_quality *quality);

/* Of all the time, also that without a stack. */
double quality_whole_percent(const struct stack_quality *quality);

/* Why no sample of the event is there to show, and the remedy. The caller frees it. */
char *quality_explain_empty(const struct profile *profile, uint32_t event);

/* Adds few-samples and truncated-stacks to the recording's warnings where they apply. */
void quality_add_warnings(const struct profile *profile);

/* Adds warnings for the modules with a notable share. Call it after looking up source lines. */
void quality_explain_modules(const struct profile *profile);
