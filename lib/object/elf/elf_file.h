/* One mapped ELF file: its headers, its bytes and its identity. */
#pragma once

#include <gelf.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "model/code.h"
#include "model/module.h"

struct section {
	const char *name; /* never NULL */
	GElf_Shdr header;
};

struct code_range {
	uint64_t start, end;
};

/* The headers are copies, so they stay valid if the file is rewritten. */
struct elf_file {
	char *path;
	struct stat status; /* zeroed for an image */
	Elf *elf;
	const uint8_t *bytes;
	size_t size;
	GElf_Ehdr header;
	enum arch_id arch;
	unsigned word_size;
	bool big_endian;
	bool is_cut_off; /* its headers refer to bytes that it does not have */
	ARRAY(GElf_Phdr) segments;
	ARRAY(struct section) sections;
	ARRAY(struct code_range) code_ranges; /* executable sections, or else segments; sorted */
	struct identity identity;
	uint64_t fingerprint;
	uint64_t checked_version; /* file_version() when the code last matched its hash */
	struct arena arena;
};

/* These four are in elf_open.c. An error's message starts with the path. */
struct error *elf_file_open(const char *path, struct elf_file **file);

/* Does not keep `fd`. */
struct error *elf_file_open_fd(const char *path, int fd, struct elf_file **result);

/* Copies the bytes. */
struct error *elf_file_open_image(const char *name, const void *bytes, size_t size,
				  struct elf_file **result);

void elf_file_destroy(struct elf_file *file);
DEFINE_AUTO(elf_file)

/* The folder that it really is in, with links followed. The caller frees it. */
char *elf_file_folder(const struct elf_file *file);

/* A cursor in the file's byte order. It has failed if the bytes are not all there. */
struct cursor elf_file_cursor(const struct elf_file *file, uint64_t offset, uint64_t size);

/* The same over a section's stored bytes. It has failed for NULL. */
struct cursor elf_file_section_cursor(const struct elf_file *file, const struct section *section);

/* Entries converted for gelf_getsym() and its kin, or NULL. */
Elf_Data *elf_file_table(const struct elf_file *file, const struct section *section, Elf_Type type);

/* These find only sections that have contents. */
const struct section *elf_file_section(const struct elf_file *file, const char *name);
const struct section *elf_file_section_of_type(const struct elf_file *file, uint32_t type);

/* libelf's own view of a section, or NULL. */
Elf_Scn *elf_section_named(Elf *elf, const char *name);

/* The section that `section` names in its sh_link, or NULL. */
const struct section *elf_file_linked(const struct elf_file *file, const struct section *section);

const GElf_Phdr *elf_file_segment(const struct elf_file *file, uint32_t type);

/* The loaded segment with all of `flags` whose file bytes hold the address. */
const GElf_Phdr *elf_file_segment_at(const struct elf_file *file, uint64_t elf_vaddr,
				     uint32_t flags);

/* False for NULL, and for a segment that the file does not hold whole. */
bool elf_file_window(const struct elf_file *file, const GElf_Phdr *segment, struct code *window);

const struct code_range *elf_file_code_range(const struct elf_file *file, uint64_t elf_vaddr);

/* False for a separate debug file. */
bool elf_file_has_code(const struct elf_file *file);

/* In dynamic.c: gives a file without section headers the sections that its segments imply. */
void elf_file_infer_sections(struct elf_file *file);

/* In dynamic.c too: the value of a DT_ tag, or 0. */
uint64_t elf_file_dynamic_value(const struct elf_file *file, uint64_t wanted);

/* The rest is in identity.c. */

/* Finds the build ID and takes the fingerprint. */
void elf_file_identify(struct elf_file *file);

/* Hashes the code on first use, if there is no build ID. */
const struct identity *elf_file_identity(struct elf_file *file);

bool elf_file_matches(struct elf_file *file, const struct identity *identity);

/* Without a build ID, this hashes all the code, unless its path shows the file untouched. */
bool elf_file_has_changed(struct elf_file *file);

/* Where a file says that more of its debug information is. */
struct debug_link {
	const char *name;
	uint32_t crc;		  /* of a debug file */
	struct build_id build_id; /* of a supplement */
};

/* From .gnu_debuglink. */
bool elf_file_debug_link(struct elf_file *file, struct debug_link *link);

/* The file of DWARF that dwz made for several programs to share. */
bool elf_file_supplement_link(struct elf_file *file, struct debug_link *link);
