/* Samples as text, in the layout of `perf script`. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

/* Sets of fields. A zeroed choice gives the default ones. */
struct script_fields {
	unsigned added, removed;
	bool without_defaults;
};

struct script_options {
	struct script_fields fields;
	bool hide_call_graph, nanoseconds, header;
};

/* Applies a value of -F: "comm,ip" chooses fields, and "+pid,-period" changes the choice. */
struct error *script_parse_fields(const char *text, struct script_fields *fields);

/* The profile must have kept its samples. */
void script_write(struct profile *profile, const struct script_options *options, FILE *out);
