/* Where one function's own samples lie, and how they got there. */
#pragma once

#include "profile/profile.h"

struct line_share {
	const char *file;
	uint32_t line;
	uint64_t weight;
};

struct caller_share {
	const struct source_function *function;
	uint64_t weight;
};

/* Heaviest first. Samples without a line, or without a known caller, are in neither list. */
struct function_details {
	ARRAY(struct line_share) lines;
	ARRAY(struct caller_share) callers; /* past its calls of itself */
};

struct function_details function_details_of(const struct profile *view, uint32_t event,
					    const struct source_function *function);
void function_details_free(struct function_details *details);
