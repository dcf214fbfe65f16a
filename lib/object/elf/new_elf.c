#include "new_elf.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"

/* libelf asks for some open descriptor, and is told at once to forget it. */
Elf *new_elf_in_memory(void)
{
	Elf *elf = elf_begin(STDERR_FILENO, ELF_C_WRITE, NULL);

	elf_cntl(elf, ELF_C_FDDONE);
	return elf;
}

void new_elf_begin(Elf *elf, const GElf_Ehdr *header)
{
	GElf_Ehdr plain = {.e_type = header->e_type,
			   .e_machine = header->e_machine,
			   .e_version = EV_CURRENT,
			   .e_flags = header->e_flags};

	memcpy(plain.e_ident, header->e_ident, EI_NIDENT);
	if (!gelf_newehdr(elf, header->e_ident[EI_CLASS]) || !gelf_update_ehdr(elf, &plain))
		memory_exhausted();
}

Elf_Scn *new_elf_add(Elf *elf, GElf_Shdr header, Elf_Type type, const void *bytes, size_t size)
{
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);

	header.sh_size = size;
	if (!data || !gelf_update_shdr(section, &header))
		memory_exhausted();
	*data = (Elf_Data){.d_buf = (void *)bytes,
			   .d_type = type,
			   .d_version = EV_CURRENT,
			   .d_size = size,
			   .d_align = type == ELF_T_BYTE ? 1 : sizeof(uint64_t)};
	return section;
}

void new_elf_add_names(Elf *elf, uint32_t own_name, const void *names, size_t size)
{
	GElf_Shdr table = {.sh_name = own_name, .sh_type = SHT_STRTAB};
	GElf_Ehdr header;

	gelf_getehdr(elf, &header);
	header.e_shstrndx = (GElf_Half)elf_ndxscn(new_elf_add(elf, table, ELF_T_BYTE, names, size));
	gelf_update_ehdr(elf, &header);
}
