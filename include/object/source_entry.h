/* A function of the source, as DWARF declares it. Each fact is read when it is first asked for. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It lasts as long as its object, and so do its strings. */
struct source_entry;

struct source_identity {
	const char *name; /* mangled where DWARF has that, else with its scopes; NULL if unknown */
	bool is_local;	  /* another function of the file may have the same name */
	const void *closure; /* tells lambdas apart that have no mangled name; else NULL */
};

struct source_place {
	const char *file; /* NULL if unknown */
	uint32_t line, column;
};

const struct source_identity *source_entry_identity(struct source_entry *entry);

/* Where it is defined. This reads a line table. */
struct source_place source_entry_place(struct source_entry *entry);
