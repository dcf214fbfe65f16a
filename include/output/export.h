/* The formats of `export`. Each is a file in lib/output/export/ and a row in formats.c there. */
#pragma once

#include "base/output_file.h"
#include "profile/profile.h"

struct export_format {
	const char *name;
	bool needs_samples, holds_one_event;
	struct output_options output;
	struct error *(*write)(struct profile *profile, FILE *out);
	/* For --weight samples; NULL where the format holds both weights. */
	struct error *(*write_counts)(struct profile *profile, FILE *out);
};

/* With a `name` of NULL, the error only lists the formats. */
struct error *export_format_find(const char *name, const struct export_format **format);
