/* The options and steps of every command that reads a recording. */
#pragma once

#include "cmd/command.h"
#include "session/session.h"

#define DEFAULT_INPUT "armprof.data"

struct reading {
	struct session session;
	struct string_list inputs;		     /* of -i, without the default */
	struct string_list source_dirs, source_maps; /* a map is OLD=NEW */
	bool verbose;
};

/* For the commands whose result is made to be passed on. */
#define REDACT_OPTION(key)                                                                         \
	{                                                                                          \
		"redact", key, NULL, 0,                                                            \
			"Leave out the command's arguments, and the paths and peers of waits", 0   \
	}

/* -i, the filters and the search paths. */
extern const struct argp reading_argp;

/*
 * Parses a command line: the options of `own`, whose parser gets `arguments` as its input, and -i,
 * the filters and the search paths.
 */
struct reading *reading_parse(const struct argp *own, int argc, char **argv, void *arguments);

/* Reads the -i files into one profile, which must not outlive `reading`. */
struct error *reading_load(struct reading *reading, enum read_extent extent,
			   struct profile **profile);

/* Loads the profile, has `view` write it, prints the warnings, and returns the exit status. */
int reading_run(struct reading *reading, enum read_extent extent,
		struct error *(*view)(struct profile *profile, void *arguments), void *arguments);

/* 0, or EXIT_PARTIAL for a damaged recording. */
int reading_status(const struct profile *profile);

/* Ends the result, so that no message lands within one of its lines where both go to one file. */
struct error *reading_flush(void);

/*
 * Prints the warnings to standard error, and returns reading_status(). A view that shows them
 * itself calls quality_explain_modules() first, once it has looked up its source lines.
 */
int reading_finish(const struct reading *reading, const struct profile *profile);

/* To standard error; the routine ones in one line, unless -v was given. */
void reading_print_warnings(const struct reading *reading, const struct warnings *warnings);

void reading_destroy(struct reading *reading);
DEFINE_AUTO(reading)
