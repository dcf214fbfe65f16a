/* The distinct functions of a stack, innermost first. Time whose stack is unseen has none. */
#pragma once

#include "profile/profile.h"

/* A zeroed one is ready. */
struct stack_functions {
	ARRAY(uint32_t) ids;
	ARRAY(bool) is_listed; /* by function */
};

void stack_functions_list(struct stack_functions *list, const struct profile *profile,
			  uint32_t stack);
void stack_functions_free(struct stack_functions *list);
#define AUTO_STACK_FUNCTIONS __attribute__((cleanup(stack_functions_free)))
