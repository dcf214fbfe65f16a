/* A function's source and instructions, with their shares of its samples. */
#pragma once

#include "output/terminal.h"
#include "profile/sampled_metrics.h"

struct annotate_options {
	uint32_t event;
	const char *symbol;  /* NULL for the hottest function */
	const char *objdump; /* NULL to find one */
	const struct string_list *source_dirs, *source_maps;
	const struct sampled_metrics *metrics; /* may be NULL */
	bool full;			       /* all of a long function, not only its hot parts */
};

/*
 * Shows every sampled function of that name, hottest first; it is an error if there is none.
 * `notes` gets what could not be shown and why, for the caller to print and free.
 */
struct error *annotate(struct profile *profile, const struct annotate_options *options,
		       const struct terminal *terminal, struct warnings *notes);
