/* An interactive flame graph in one file that needs no network. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

struct flame_options {
	uint32_t event;
	const char *title;   /* NULL for the recorded command */
	struct profile *old; /* if not NULL, frames are coloured by their change since it */
	uint32_t old_event;
};

/* Both show the recording's warnings. The page adds the function table and the heat map. */
void flame_write_svg(struct profile *profile, const struct flame_options *options, FILE *out);
void flame_write_page(struct profile *profile, const struct flame_options *options, FILE *out);
