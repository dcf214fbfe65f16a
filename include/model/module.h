/* A piece of code or data that a target had mapped. */
#pragma once

#include "model/arch_id.h"
#include "model/record.h"

/* Recordings store these numbers. The comments say what a location's address is in each. */
enum module_kind {
	MODULE_UNKNOWN,	      /* run-time address */
	MODULE_FILE,	      /* ELF virtual address */
	MODULE_KERNEL,	      /* run-time address */
	MODULE_KERNEL_MODULE, /* offset from its load address */
	MODULE_VDSO,	      /* ELF virtual address */
	MODULE_VECTORS,	      /* run-time address */
	MODULE_SIGPAGE,	      /* offset in the page */
	MODULE_JIT,	      /* run-time address; one module for each process image */
	MODULE_MEMORY,	      /* run-time address in data: "[heap]", "[stack]", "[anon]" */
	MODULE_SCRIPT,	      /* a function and a line of a source file: see script_code.h */
	MODULE_KIND_COUNT
};

/* What makes two files the same build: the build ID or, without one, the code. */
struct identity {
	struct build_id build_id;
	uint64_t code_hash; /* 0 if it was not taken */
};

struct module {
	enum module_kind kind;
	enum arch_id arch;
	const char *path; /* as the target saw it; for what is not a file, the name */
	const char *name; /* "libc.so.6", "[kernel]", "[ext4]"; derived from `path` */
	struct identity identity;
	bool has_file_offsets;	    /* the file could not be read, so addresses are offsets in it */
	const char *unread_because; /* why, while recording; not stored */
	bool was_replaced;	    /* likewise: the reason is that it was deleted or changed */
	uint32_t pid;		    /* MODULE_JIT: its process */
	uint64_t load_address; /* the kernel's `_text`; else where it was first seen, less its bias
				*/
	bool loaded_at_stext;  /* the kernel lists no `_text`, so `load_address` is its `_stext` */
	const uint8_t *image;  /* the bytes of a module that has no file, where they are known */
	size_t image_size;
	struct generated_code *generated; /* MODULE_JIT, while recording; not stored */
	uint64_t serial; /* MODULE_JIT: which of its run's it is; a new one is given the next */
	uint32_t first_run, unnamed_run; /* the recording's own; the latter is an index plus 1 */
};

/* False if either is empty. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);

bool identity_is_known(const struct identity *identity);

/* False if either is unknown. */
bool identity_matches(const struct identity *a, const struct identity *b);

static inline bool module_is_kernel(const struct module *module)
{
	return module->kind == MODULE_KERNEL || module->kind == MODULE_KERNEL_MODULE;
}

/*
 * What to add to the addresses of a run that had the module at `load_address`. Only the kernel's
 * depend on it: each boot places the same image elsewhere.
 */
static inline uint64_t module_shift(const struct module *module, uint64_t load_address)
{
	if (module->kind != MODULE_KERNEL || !module->load_address || !load_address)
		return 0;
	return module->load_address - load_address;
}
