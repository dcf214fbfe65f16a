/* The source entries of one file's DWARF. Zeroed but for the first two, it is empty. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"
#include "debug_sections.h"
#include "object/source_entry.h"

struct source_entries {
	const struct dwarf_handle *handle;
	const struct elf_file *file;
	struct map by_origin;
	struct map members; /* of the scopes that have been searched */
	struct arena arena;
};

/* What a subprogram or an inlined call is an instance of. */
struct source_entry *source_entries_find(struct source_entries *entries, Dwarf_Die instance);

/* Mangled where it can be, else without its scopes. NULL if unknown. */
const char *source_entry_name(const struct source_entry *entry);

void source_entries_free(struct source_entries *entries);
