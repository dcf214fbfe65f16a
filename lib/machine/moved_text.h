/* Large programs copy their code onto huge pages, at the same address. It is still their file's. */
#pragma once

#include "mapped_modules.h"

/*
 * For the record of an executable mapping without an ELF file: the part of it that is such a copy,
 * or an empty mapping. `program` is the module of the process's program.
 */
struct mapping moved_text_find(struct mapped_modules *modules, const struct address_space *space,
			       uint32_t program, const struct record *record);
