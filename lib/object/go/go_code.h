/* An object's Go functions. Their table is used in place of symbols and DWARF, which may be gone.
 */
#pragma once

#include "lib/object/state.h"

/* As object_find_function(); NULL outside Go code. */
const struct symbol *go_code_find_function(struct object *object, uint64_t elf_vaddr);

/* As object_find_frames(), with `frames` empty; false outside Go code. */
bool go_code_find_frames(struct object *object, uint64_t elf_vaddr, bool lines,
			 struct object_frames *frames);

void go_code_destroy(struct go_code *code);
