#include "relocations.h"

/* Linkers put them first and count them. In a large C++ library they are nine in ten. */
static int count_relative(const struct elf_file *file, const struct section *section)
{
	bool has_addends = section->header.sh_type == SHT_RELA;

	if (section->header.sh_addr != elf_file_dynamic_value(file, has_addends ? DT_RELA : DT_REL))
		return 0;

	uint64_t count = elf_file_dynamic_value(file, has_addends ? DT_RELACOUNT : DT_RELCOUNT);

	return count < INT_MAX ? (int)count : 0;
}

struct relocations relocations_of(const struct elf_file *file, const struct section *section)
{
	struct relocations relocations = {.file = file};
	uint32_t type = section->header.sh_type;

	if ((section->header.sh_flags & SHF_ALLOC) && (type == SHT_REL || type == SHT_RELA))
		relocations.entries =
			elf_file_table(file, section, type == SHT_REL ? ELF_T_REL : ELF_T_RELA);
	if (relocations.entries)
		relocations.next = count_relative(file, section);
	return relocations;
}

static uint64_t stored_word(const struct elf_file *file, uint64_t elf_vaddr)
{
	struct code window;

	if (!elf_file_window(file, elf_file_segment_at(file, elf_vaddr, 0), &window))
		return 0;

	struct cursor cursor = code_cursor(&window, elf_vaddr, file->big_endian);

	return cursor_word(&cursor, file->word_size);
}

bool relocations_next(struct relocations *relocations, struct relocation *relocation)
{
	Elf_Data *entries = relocations->entries;
	int index = relocations->next++;
	GElf_Rela with;
	GElf_Rel without;

	if (entries && entries->d_type == ELF_T_RELA && gelf_getrela(entries, index, &with))
		*relocation = (struct relocation){with.r_offset, GELF_R_SYM(with.r_info),
						  (uint64_t)with.r_addend};
	else if (entries && entries->d_type == ELF_T_REL && gelf_getrel(entries, index, &without))
		*relocation = (struct relocation){without.r_offset, GELF_R_SYM(without.r_info),
						  stored_word(relocations->file, without.r_offset)};
	else
		return false;
	return true;
}
