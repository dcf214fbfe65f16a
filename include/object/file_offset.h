/* Where a loaded address lies in its file, for formats that describe code by file offset. */
#pragma once

#include "object/object.h"

struct loaded_segment {
	uint64_t elf_vaddr, size, file_offset;
};

/* The executable segment that holds the address. */
bool object_find_segment(const struct object *object, uint64_t elf_vaddr,
			 struct loaded_segment *segment);

/* It can only be loaded at its ELF virtual addresses. */
bool object_is_position_dependent(const struct object *object);
