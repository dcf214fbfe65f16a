/* A flame graph in one file that needs no network. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

struct flame_options {
	uint32_t event;
	const char *title;   /* NULL for the recorded command */
	struct profile *old; /* if not NULL, frames are coloured by their change since it */
	uint32_t old_event;
	bool with_source; /* the page quotes the hottest lines */
	const struct string_list *source_dirs, *source_maps;
};

/* Both show the recording's warnings. The SVG is a plain picture, and the page a viewer. */
void flame_write_svg(struct profile *profile, const struct flame_options *options, FILE *out);
struct error *flame_write_page(struct profile *profile, const struct flame_options *options,
			       FILE *out);
