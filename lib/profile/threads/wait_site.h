/* Tells a program's own frames from those of the kernel, the C library and their like. */
#pragma once

#include "profile/profile.h"

struct wait_site {
	uint32_t stack, entry; /* as `site` and `entry` of struct activity */
	uint32_t function;     /* the innermost at the site, plus one */
	uint32_t outermost;    /* of the program's own functions, plus one */
	uint64_t path;	       /* equal for the same call, reached through the same few callers */
};

struct wait_site wait_site_find(const struct profile *profile, uint32_t stack);
