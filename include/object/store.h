/* Finds and owns the ELF file of each module of a recording. */
#pragma once

#include "model/recording.h"
#include "object/object.h"

/* Where to look besides a module's own path and the system's debug folders. */
struct search_paths {
	struct string_list sysroots, debug_dirs;
	const char *vmlinux;
	bool debuginfod;
};

struct object_store;

/* Both must outlive the store. Its warnings go into the recording. */
struct object_store *object_store_create(struct recording *recording,
					 const struct search_paths *paths);

/* Gives the store a module's file, opened from a live target. A second one is destroyed. */
void object_store_adopt(struct object_store *store, uint32_t module, struct object *object);

/*
 * The module's file with its debug files attached, or its image; NULL if none of the same identity
 * is at hand. Searches once. A module of unknown identity, as a perf.data can have, is taken by
 * its path, and gets the identity and architecture of the file found.
 */
struct object *object_store_get(struct object_store *store, uint32_t module);

/*
 * Turns a location's address into an address in the module's file: they differ for a relocated
 * kernel and for a module with file offsets. False without a file, or if nothing there fits.
 */
bool object_store_elf_vaddr(struct object_store *store, uint32_t module, uint64_t address,
			    uint64_t *elf_vaddr);

const struct search_paths *object_store_paths(const struct object_store *store);

/* What the search for a module's files ran into. */
struct search_outcome {
	const char *refusals; /* "PATH is another build (...); ...", or NULL */
	bool path_changed;    /* the module's own path now holds another build */
	bool worth_telling; /* a damaged file, or one that was meant for the module, was refused */
};

struct search_outcome object_store_outcome(struct object_store *store, uint32_t module);

/* With recording_forget(): closes the files of the modules that are not kept. */
void object_store_forget(struct object_store *store, const bool *keep);

void object_store_destroy(struct object_store *store);
DEFINE_AUTO(object_store)
