/* Puts an ELF file together, with libelf. Only a lack of memory can fail here. */
#pragma once

#include <gelf.h>

/* An empty one that is only to be read, never written out. */
Elf *new_elf_in_memory(void);

/* `elf` is empty. Of `header`, the identification, type, machine and flags count. */
void new_elf_begin(Elf *elf, const GElf_Ehdr *header);

/* `bytes` are entries of `type` in this machine's byte order, and must outlive `elf`. */
Elf_Scn *new_elf_add(Elf *elf, GElf_Shdr header, Elf_Type type, const void *bytes, size_t size);

/* Adds the last section: the table of the sections' names. */
void new_elf_add_names(Elf *elf, uint32_t own_name, const void *names, size_t size);
