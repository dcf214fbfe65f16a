/* What unwinding needs to know from the program headers. */
#include <gelf.h>

#include "lib/object/internal.h"
#include "object/cfi.h"

void object_exception_tables(const struct object *object, struct code_site *site)
{
	/* Linkers put .ARM.extab in the segment of .ARM.exidx. */
	if (object_arch(object) == ARCH_ARM && object_segment(object, PT_ARM_EXIDX, &site->exidx))
		object_loaded_bytes(object, site->exidx.elf_vaddr, &site->extab);
}

static bool needs_libraries(const struct object *object)
{
	unsigned word_size = gelf_getclass(object_elf(object)) == ELFCLASS32 ? 4 : 8;
	struct code dynamic;

	if (!object_segment(object, PT_DYNAMIC, &dynamic))
		return false;

	struct cursor entries = code_cursor(&dynamic, dynamic.elf_vaddr, dynamic.big_endian_data);

	for (uint64_t tag; (tag = cursor_word(&entries, word_size)) != DT_NULL;) {
		if (tag == DT_NEEDED)
			return true;
		cursor_word(&entries, word_size);
	}
	return false;
}

bool object_can_start_process(const struct object *object)
{
	struct code interpreter;

	return object_segment(object, PT_INTERP, &interpreter) || !needs_libraries(object);
}
