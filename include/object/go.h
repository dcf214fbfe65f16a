/* What the Go runtime's own tables say about a frame. They are there in stripped programs too. */
#pragma once

#include "object/object.h"

struct go_frame {
	const char *function;
	uint32_t size; /* what the function has taken from sp so far */
	/* The stretch of code around the address in which `size` stays the same. */
	uint64_t stretch_start, stretch_end;
	bool has_sound_records; /* not on AArch64 before Go 1.21, which moved stacks and left them
				 */
	bool is_first;		/* the runtime's own tracebacks end here */
	bool writes_sp;		/* it may have moved to another stack, so `size` proves nothing */
};

/* False outside Go code, which includes the C of a cgo program. */
bool object_go_frame(struct object *object, uint64_t elf_vaddr, struct go_frame *frame);

/* The Go function of that name, by a linear search; NULL if there is none. */
const struct symbol *object_go_function_named(struct object *object, const char *name);
