/* What the unwind tables need of an object. Everything returned belongs to the object. */
#pragma once

#include <elfutils/libdw.h>

#include "object/object.h"

Elf *object_elf(const struct object *object);

/* The attached debug file's, or NULL. */
Elf *object_debug_elf(const struct object *object);

/* For dwarf_getcfi(): .debug_frame of the file or its debug file, and no other section inflated. */
Dwarf *object_debug_frame(struct object *object);

/* The file's bytes of the first segment of a type, such as PT_ARM_EXIDX. */
bool object_segment(const struct object *object, uint32_t type, struct code *window);

/* The file's bytes of the loaded segment that holds the address, executable or not. */
bool object_loaded_bytes(const struct object *object, uint64_t elf_vaddr, struct code *window);

/* Starts zeroed. `destroy` is called while the handles above are still open. */
struct object_slot {
	void *tables;
	void (*destroy)(void *tables);
};

struct object_slot *object_unwind_slot(struct object *object);
