/* DWARF sections, which may be compressed. Their names here leave out ".debug_". */
#pragma once

#include <elfutils/libdw.h>

#include "lib/object/elf/elf_file.h"

/* The most that one section, or the file in .gnu_debugdata, may inflate to. */
#define LIMIT_INFLATED_SECTION (UINT64_C(2) << 30)

const struct section *debug_section(const struct elf_file *file, const char *name);

/* Appends the contents, inflated. An absent section is empty; so is one that gives an error. */
struct error *debug_section_read(const struct elf_file *file, const char *name,
				 struct buffer *contents);

/* A libdw handle and the bytes that it reads, which are private and writable. Zeroed is closed. */
struct dwarf_handle {
	Dwarf *dwarf;
	Elf *elf;
	ARRAY(uint8_t *) contents; /* of an image's sections */
};

/*
 * libdw inflates every section when it opens a file, and knows no zstd. So it is handed an ELF
 * image that holds only the sections in `names`, which ends with NULL.
 */
struct error *dwarf_handle_open_sections(const struct elf_file *file, const char *const *names,
					 struct dwarf_handle *handle);

/* The same, but without a copy if nothing is compressed. libdw may then open the files it names. */
struct error *dwarf_handle_open(const struct elf_file *file, const char *const *names,
				struct dwarf_handle *handle);

/* The bytes that libdw reads for a section such as ".debug_line", or NULL. */
Elf_Data *dwarf_handle_section(const struct dwarf_handle *handle, const char *name);

void dwarf_handle_close(struct dwarf_handle *handle);

/* Gives a file that libdw opened by itself the guards against truncation and lack of memory. */
void dwarf_handle_adopt(const struct dwarf_handle *handle, Dwarf *split);
