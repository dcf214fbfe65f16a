/* The search for one module's files: places.c knows where to look, search.c what to take. */
#pragma once

#include "catalog.h"
#include "lib/object/state.h"
#include "object/store.h"

struct search {
	const struct recording *recording;
	const struct search_paths *paths;
	const struct run *perf_run;
	struct catalog *catalog;
	struct module *module;

	struct object *object; /* the best so far, or NULL */
	bool has_link;
	struct debug_link link; /* of the object's file */

	struct buffer refusals;
	unsigned refusal_count;
	struct search_outcome outcome;
};

/* Why a file is looked at, which says how much it matters that it is refused. */
enum lead {
	LEAD_CHANCE,   /* any file below a debug folder: a refusal is not even listed */
	LEAD_GUESS,    /* it has the right name */
	LEAD_OWN_PATH, /* the module's path on this machine */
	LEAD_MEANT,    /* the user or the binary named it for this module */
};

/* Looks everywhere, until nothing better can be found. */
void search_run(struct search *search);

/* Takes the file at that path if it is of the module's build and adds something. */
PRINTF_LIKE(3) void search_try(struct search *search, enum lead lead, const char *format, ...);

/* The same for a file that is open, which it takes over. */
void search_offer(struct search *search, enum lead lead, struct elf_file *file);

/* Takes over the error, whose message says what was refused and why. NULL does nothing. */
void search_refuse(struct search *search, enum lead lead, struct error *reason);

bool search_has_code(const struct search *search);
bool search_has_dwarf(const struct search *search);
