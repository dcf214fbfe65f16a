/* The options and steps of every command that reads a recording. */
#pragma once

#include "base/input.h"
#include "cmd/command.h"
#include "profile/profile.h"

#define DEFAULT_INPUT "armprof.data"

struct reading;

/*
 * Parses a command line: the options of `own`, whose parser gets `arguments` as its input, and -i,
 * the filters and the search paths.
 */
struct reading *reading_parse(const struct argp *own, int argc, char **argv, void *arguments);

enum reading_extent {
	READ_TALLIES,
	READ_SAMPLES,	/* each sample too */
	READ_ONE_EVENT, /* tallies of the first selected event, with a note if there are others */
};

/* Reads the -i files into one profile, which must not outlive `reading`. */
struct error *reading_load(struct reading *reading, enum reading_extent extent,
			   struct profile **profile);

/* Loads the profile, has `view` write it, prints the warnings, and returns the exit status. */
int reading_run(struct reading *reading, enum reading_extent extent,
		struct error *(*view)(struct profile *profile, void *arguments), void *arguments);

/* Reads the tallies of one other file than those of -i. */
struct error *reading_load_path(struct reading *reading, const char *path,
				struct profile **profile);

/* The same for an open input, which messages call `path`. */
struct error *reading_load_input(struct reading *reading, struct input *input, const char *path,
				 struct profile **profile);

/* The values of -i, without the default. */
const struct string_list *reading_inputs(const struct reading *reading);

const struct filter *reading_filter(const struct reading *reading);

/* The values of --source-dir, and of --source-map as OLD=NEW. */
const struct string_list *reading_source_dirs(const struct reading *reading);
const struct string_list *reading_source_maps(const struct reading *reading);

/* 0, or EXIT_PARTIAL for a damaged recording. */
int reading_status(const struct profile *profile);

/* Ends the result, so that no message lands within one of its lines where both go to one file. */
struct error *reading_flush(void);

/*
 * Prints the warnings to standard error, and returns reading_status(). A view that shows them
 * itself calls quality_explain_modules() first, once it has looked up its source lines.
 */
int reading_finish(const struct profile *profile);

void reading_destroy(struct reading *reading);
DEFINE_AUTO(reading)
