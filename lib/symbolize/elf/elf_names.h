/* Names from symbol tables, and lines from DWARF. */
#pragma once

#include "lib/symbolize/provider.h"

extern const struct name_provider elf_names;

/*
 * The module's file, and in it the address that is asked for. NULL without a file, or if nothing
 * in it fits.
 */
struct object *elf_names_locate(struct naming *naming, const struct name_request *request,
				uint64_t *elf_vaddr);

/* A symbol that was found at `elf_vaddr` of that file, as a provider's answer. */
struct symbol elf_names_answer(const struct naming *naming, const struct name_request *request,
			       uint64_t elf_vaddr, const struct symbol *symbol);
