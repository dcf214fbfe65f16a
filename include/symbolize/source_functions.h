/*
 * Functions as the programmer wrote them, inlined or not, with the names that people are shown.
 * Each call first takes in the locations that the recording has gained, so that all views of it
 * agree. Strings come from the recording's pool and are not escaped.
 */
#pragma once

#include "symbolize/symbolizer.h"

struct source_function {
	/* Short, and only as much more as tells it from the others of its module. */
	const char *label;
	const char *name;		    /* in full */
	const char *bare_name, *short_name; /* without parameters; nor template arguments */
	uint32_t module;
	uint32_t symbol; /* for the symbolizer: its own, or one that it is inlined in */
	bool is_inlined; /* wherever the recording has it */
	bool is_named;
};

enum function_grain {
	GRAIN_SOURCE, /* a function's inlined copies and clones are one with it */
	GRAIN_SYMBOL, /* one for each symbol, which takes no DWARF but for a lambda's place */
};

struct source_functions;

struct source_functions *source_functions_create(struct recording *recording,
						 struct symbolizer *symbolizer,
						 enum function_grain grain);

/* The ids at a location of code, as symbolizer_frames() has the frames; by symbol, just one. */
size_t source_functions_at(struct source_functions *functions, uint32_t location,
			   const uint32_t **ids);

/* It never moves. Its label can grow when the recording gains a namesake. */
const struct source_function *source_function(const struct source_functions *functions,
					      uint32_t id);

/* Every id so far is below this. */
size_t source_functions_count(const struct source_functions *functions);

/* Whether `text` is one of its names, or its label as a view shows it: marked, or cut by "..". */
bool source_function_is_called(const struct source_function *function, const char *text);

#define INLINED_MARK " (inlined)"

void source_functions_destroy(struct source_functions *functions);
