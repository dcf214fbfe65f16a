/* One ELF file, with the debug files attached to it. Tables are built on first use. */
#pragma once

#include "model/code.h"
#include "model/module.h"
#include "model/symbol_table.h"

struct object;

/* Regular files only. */
struct error *object_open(const char *path, struct object **object);

/* `bytes` must outlive the object. */
struct error *object_open_image(const char *name, const void *bytes, size_t size,
				struct object **object);

/*
 * Opens the very file that process `pid` mapped, also in a chroot or a container, or after it was
 * replaced or deleted. Fails with ESTALE rather than open another file of that path. Holds no
 * descriptor.
 */
struct error *object_open_mapped(uint32_t pid, const struct raw_mapping *mapping,
				 struct object **object);

void object_destroy(struct object *object);
DEFINE_AUTO(object)

/* Where it is on this machine. */
const char *object_path(const struct object *object);

/* When the file was last written, in seconds since 1970; 0 for an image. */
int64_t object_modified(const struct object *object);

/*
 * Whether the file was cut or rewritten in place since it was opened. Its bytes are then zeroes or
 * another build's, and no further names or lines are taken from it. Hashes a few pages and,
 * without a build ID, all its code if it may have been written to.
 */
bool object_has_changed(struct object *object);

/* False for a debug file found alone: it has names and lines, but no instructions. */
bool object_has_code(const struct object *object);

enum arch_id object_arch(const struct object *object);

/* The code is hashed only where there is no build ID. */
const struct identity *object_identity(struct object *object);

/* The entry point, with its Thumb bit; 0 if there is none. */
uint64_t object_entry(const struct object *object);

/* The run-time address less the ELF virtual address in this mapping; false if no segment fits. */
bool object_load_bias(const struct object *object, const struct raw_mapping *mapping,
		      uint64_t *bias);

/* Whether a loaded segment covers the address, .bss included. */
bool object_holds_address(const struct object *object, uint64_t elf_vaddr);

/* The executable segment that holds the address. */
bool object_code(const struct object *object, uint64_t elf_vaddr, struct code *code);

/* The function there, named or not, PLT stubs included; NULL in a gap. */
const struct symbol *object_find_function(struct object *object, uint64_t elf_vaddr);

/* Whether that would be slow: no table lists the function, so instructions must be read. */
bool object_must_read_code(struct object *object, uint64_t elf_vaddr);

/* Code that holds whole functions, none of which is listed. */
struct unlisted_stretch {
	uint64_t start, end;
	const struct symbol *next; /* the named function at its end, or NULL */
};

/* The one around an address for which code must be read. */
struct unlisted_stretch object_unlisted_stretch(struct object *object, uint64_t elf_vaddr);

/* From mapping symbols, else from the function's Thumb bit. */
enum code_mode object_code_mode(struct object *object, uint64_t elf_vaddr);

/* The variable there; NULL in a gap. */
const struct symbol *object_find_variable(struct object *object, uint64_t elf_vaddr);

/* Whether the file defines that symbol for others. It is quick where the answer is no. */
bool object_exports(const struct object *object, const char *name, uint64_t *elf_vaddr);

/* The word that the file has at an address. */
bool object_read_word(const struct object *object, uint64_t elf_vaddr, uint64_t *value);

/* Whether a full symbol table is at hand, and not only the exported names. */
bool object_has_symbol_table(const struct object *object);

bool object_has_dwarf(const struct object *object);

/* One level of inlining at an address. */
struct object_frame {
	const char *function; /* mangled where it can be; NULL if unknown, and in the outermost */
	const char *file;     /* NULL if unknown */
	uint32_t line;
	struct source_entry *entry; /* see object/source_entry.h; NULL without DWARF */
};

struct object_frames {
	struct object_frame *items; /* innermost first */
	size_t count, capacity;
};

/*
 * Replaces `frames` with at least the outermost one. Opens the DWARF on first use, and reads a line
 * table only with `lines`. The strings last as long as the object.
 */
void object_find_frames(struct object *object, uint64_t elf_vaddr, bool lines,
			struct object_frames *frames);

/* What was found damaged or missing in the file or its debug files so far, or NULL. */
const char *object_problem(const struct object *object);

/* Whether that is a missing file of DWARF. Its words then end with the remedy. */
bool object_lacks_file(const struct object *object);
