/*
 * A location's names for a report, each looked up once: from the recording, and where it has none
 * from a file of the same identity. Strings come from the recording's pool and are not escaped.
 */
#pragma once

#include "object/store.h"

/* One row of a histogram by function. */
struct symbol_info {
	/* Never NULL: "leaf", "libfoo.so+0x1230", "libfoo.so+0x1200?" or "[unknown]". */
	const char *name;
	const char *bare_name; /* without a C++ parameter list, for stacks */
	const char *mangled;   /* NULL if it has no name */
	uint32_t module;
	bool has_address; /* false for a card or [unknown] */
	bool is_thumb;
	uint64_t address, size;
};

/* A function at a source line. */
struct source_frame {
	const char *function; /* a bare name, never NULL */
	const char *file;     /* as addr2line prints it; NULL if unknown */
	uint32_t line;	      /* 0 if unknown */
	bool inlined;
	struct source_entry *entry; /* NULL without DWARF */
};

struct symbolizer_options {
	bool no_inline, no_demangle;
	bool full_names; /* for the labels of source functions */
};

struct symbolizer;

struct symbolizer *symbolizer_create(struct recording *recording, struct object_store *store,
				     const struct symbolizer_options *options);

const struct symbolizer_options *symbolizer_options(const struct symbolizer *symbolizer);

/* Demangled, unless the options forbid it. */
const char *symbolizer_readable(struct symbolizer *symbolizer, const char *mangled,
				bool parameters);

/* The length of a name without what a compiler appends to a clone, such as ".isra.0". */
size_t length_without_clone_suffix(const char *name);

/* A dense id, equal for locations in the same function or variable. Reads no DWARF. */
uint32_t symbolizer_symbol_id(struct symbolizer *symbolizer, uint32_t location);

/*
 * The same, but each compilation of a JIT method has its own. Only this symbol's address and module
 * are sure to be the location's.
 */
uint32_t symbolizer_code_id(struct symbolizer *symbolizer, uint32_t location);

/* It never moves. */
const struct symbol_info *symbolizer_symbol(const struct symbolizer *symbolizer, uint32_t id);

/*
 * The inlined frames there, innermost first, and last the symbol's own; with `no_inline` that one
 * alone. They never move. Without `lines`, no line table is read and file and line may be unknown.
 */
size_t symbolizer_frames(struct symbolizer *symbolizer, uint32_t location, bool lines,
			 const struct source_frame **frames);

/* The same with lines, for the instruction at an address as the module's locations have it. */
size_t symbolizer_frames_at(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
			    const struct source_frame **frames);

/* The address to show: the location's own, or for a file offset its address if the file is here. */
uint64_t symbolizer_address(struct symbolizer *symbolizer, uint32_t location);

/* The module to count one under: a process's JIT code comes in many, and so do BPF programs. */
uint32_t symbolizer_whole_module(struct symbolizer *symbolizer, uint32_t id);

/* The bytes of a JIT compilation, if the recording holds them. */
bool symbolizer_stored_code(const struct symbolizer *symbolizer, const struct symbol_info *symbol,
			    struct code *code);

/* Warns, with the remedy, of a module whose names or lines could not be had. */
void symbolizer_explain_module(struct symbolizer *symbolizer, uint32_t module);

void symbolizer_destroy(struct symbolizer *symbolizer);
DEFINE_AUTO(symbolizer)
