#include "object/file_offset.h"

#include <gelf.h>

#include "internal.h"

bool object_find_segment(const struct object *object, uint64_t elf_vaddr,
			 struct loaded_segment *segment)
{
	GElf_Phdr header;

	for (int i = 0; gelf_getphdr(object_elf(object), i, &header); i++) {
		if (header.p_type == PT_LOAD && header.p_flags & PF_X &&
		    elf_vaddr - header.p_vaddr < header.p_memsz) {
			*segment = (struct loaded_segment){header.p_vaddr, header.p_memsz,
							   header.p_offset};
			return true;
		}
	}
	return false;
}

bool object_is_position_dependent(const struct object *object)
{
	GElf_Ehdr header;

	return gelf_getehdr(object_elf(object), &header) && header.e_type == ET_EXEC;
}
