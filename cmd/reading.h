/* The options and steps of every command that reads a recording. */
#pragma once

#include "base/input.h"
#include "command.h"
#include "profile/profile.h"

struct reading;

/* An argp child for -i, the filters and the search paths. Its input is a struct reading. */
extern const struct argp reading_argp;

struct reading *reading_create(void);

/* Reads the -i files into one profile, which must not outlive `reading`. */
struct error *reading_load(struct reading *reading, bool keep_samples, struct profile **profile);

/* The same for other files than those of -i. */
struct error *reading_load_paths(struct reading *reading, const struct string_list *paths,
				 bool keep_samples, struct profile **profile);

/* The same for one open input, which messages call `path`. It keeps no samples. */
struct error *reading_load_input(struct reading *reading, struct input *input, const char *path,
				 struct profile **profile);

/* The values of -i, without the default. */
const struct string_list *reading_inputs(const struct reading *reading);

const struct filter *reading_filter(const struct reading *reading);

/* The values of --source-dir, and of --source-map as OLD=NEW. */
const struct string_list *reading_source_dirs(const struct reading *reading);
const struct string_list *reading_source_maps(const struct reading *reading);

/* For a view of one event: that of --event, else the first, with a note if there are others. */
uint32_t reading_single_event(const struct reading *reading, const struct profile *profile);

/* 0, or EXIT_PARTIAL for a damaged recording. */
int reading_status(const struct profile *profile);

/*
 * Prints the warnings to standard error, and returns reading_status(). A view that shows them
 * itself calls quality_explain_modules() first, once it has looked up its source lines.
 */
int reading_finish(const struct profile *profile);

void reading_destroy(struct reading *reading);
DEFINE_AUTO(reading)
