/* The relocations that the loader applies, whether their addends are stored with them or not. */
#pragma once

#include "elf_file.h"

struct relocation {
	uint64_t slot; /* the address that it changes */
	uint64_t symbol, addend;
};

struct relocations {
	const struct elf_file *file;
	Elf_Data *entries; /* NULL if the section is of another kind */
	int next;
};

/* Leaves out those that only add the load address, where the file says which they are. */
struct relocations relocations_of(const struct elf_file *file, const struct section *section);
bool relocations_next(struct relocations *relocations, struct relocation *relocation);
