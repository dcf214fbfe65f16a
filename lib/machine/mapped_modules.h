/* Decides which module a mapping record stands for. */
#pragma once

#include "machine/machine.h"

#define VECTORS_ADDRESS 0xffff0000U
#define VECTORS_SIZE 0x1000U

/* Zeroed but for the first four. */
struct mapped_modules {
	struct recording *recording;
	struct object_store *store;
	struct host *host;
	enum arch_id arch; /* the kernel's */
	struct map by_file;
	uint32_t with_image[MODULE_KIND_COUNT][ARCH_COUNT];
};

/* MODULE_JIT for code without a file, MODULE_FILE for what may be an ELF file. */
enum module_kind mapping_kind(const struct raw_mapping *mapping);

/* For a mapping of MODULE_FILE. 0 if it turns out to be shared memory. */
uint32_t mapped_file(struct mapped_modules *modules, const struct record *record);

/*
 * The mapping with its module and bias, in a process of architecture `arch`. The module is 0 for
 * JIT code, which belongs to its process.
 */
struct mapping mapped_module(struct mapped_modules *modules, const struct record *record,
			     enum arch_id arch);

/* As machine_mark_modules() and machine_forget_modules(). */
void mapped_modules_mark(const struct mapped_modules *modules, bool *keep);
void mapped_modules_forget(struct mapped_modules *modules, const bool *keep);

void mapped_modules_free(struct mapped_modules *modules);
