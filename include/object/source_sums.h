/* Whether a source file is the one that was compiled, by the MD5 sums in DWARF 5. */
#pragma once

#include "object/object.h"

#define SOURCE_SUM_SIZE 16

/* Whether the unit with that code lists the sums of its files, as clang's and rustc's can. */
bool object_has_source_sums(struct object *object, uint64_t elf_vaddr);

/* Whether `sum` is one of them. */
bool object_lists_source_sum(struct object *object, uint64_t elf_vaddr, const uint8_t *sum);
