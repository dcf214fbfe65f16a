/* The frames that only lead to a program's or a thread's own first function. */
#pragma once

#include "profile/profile.h"

enum start_up_role {
	START_UP_NONE,
	START_UP_STEP, /* if all frames outside it are too */
	START_UP_END,  /* whatever lies outside it is start-up */
};

enum start_up_role start_up_role(const struct recording *recording,
				 const struct source_function *function);
