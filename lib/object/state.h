/* The parts of an object, for the files of this folder that build them. */
#pragma once

#include "arch/arch.h"
#include "base/hash.h"
#include "lib/object/dwarf/debug_sections.h"
#include "object/object.h"

struct mapping_symbol {
	uint64_t address;
	enum code_mode mode;
};

struct mapping_symbols {
	struct mapping_symbol *items;
	size_t count, capacity;
};

struct object {
	struct elf_file *file;
	struct elf_file *debug;	     /* another file of this build that knows more, or NULL */
	struct elf_file *supplement; /* DWARF that it shares with other programs, or NULL */
	char *target_root;	     /* "/proc/PID/root" if the file was found there, or NULL */
	char *problem;
	bool lacks_file;
	bool changed;

	/* Each is NULL until first use. A function's tag is its enum code_mode. */
	struct symbol_table *named, *stubs, *framed, *variables;
	struct map called;		  /* the start of a window of code to its symbol_table */
	struct map code_memo;		  /* see struct code */
	struct call_targets known_starts; /* sorted */
	struct mapping_symbols modes;	  /* sorted; read with `named` */
	bool has_static_names;		  /* likewise */
	struct arena names;

	struct debug_info *debug_info;
	struct cfi_tables *cfi;
	struct go_code *go;
};

/* Takes over the file. */
struct object *object_create(struct elf_file *file);

/* Takes over the error, and keeps the first for object_problem(). NULL does nothing. */
void object_note_problem(struct object *object, struct error *error);

/* The file's bytes of one of its segments, which may be NULL. */
bool object_window(const struct object *object, const GElf_Phdr *segment, struct code *window);

/* Whichever of its files has that DWARF section, or NULL. */
struct elf_file *object_file_with(const struct object *object, const char *section);

/* The one with .debug_info. */
struct elf_file *object_dwarf_file(const struct object *object);

/* Each appends to `found`, with names in the object's arena. */
void symbols_read_functions(struct object *object, struct symbols *found);
void symbols_read_variables(struct object *object, struct symbols *found);
void plt_read_stubs(struct object *object, struct symbols *found);
void call_targets_read(struct object *object, const struct code *code, uint64_t start, uint64_t end,
		       struct symbols *found);

/* The value of any symbol of that name, by a linear search. */
bool symbols_find_value(const struct object *object, const char *name, uint64_t *value);

bool plt_holds(const struct elf_file *file, uint64_t elf_vaddr);

/* `*table`, which `read` fills if it is NULL. It is empty if the file has changed. */
struct symbol_table *object_table(struct object *object, struct symbol_table **table,
				  void (*read)(struct object *, struct symbols *));

/* The tables of functions with names, and of those that unwind entries describe. */
struct symbol_table *object_named_functions(struct object *object);
struct symbol_table *object_framed_functions(struct object *object);

/* What the mapping symbols alone say. */
enum code_mode object_mapped_mode(const struct object *object, uint64_t elf_vaddr);

void debug_info_destroy(struct debug_info *info);
void cfi_tables_destroy(struct cfi_tables *tables);
