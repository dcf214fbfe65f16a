/* A made-up process of any architecture, and one sample of it, for the unwinder to walk. */
#pragma once

#include "arch/arch.h"
#include "support/perf_bytes.h"
#include "unwind/unwinder.h"

/* Each function has a slot of its own, and the first is the entry function. */
#define SCENE_SLOT 0x40
#define SCENE_SLOTS 16
#define SCENE_TEXT 0x1000 /* ELF virtual address */
#define SCENE_BIAS 0x400000
#define SCENE_JIT 0x500000
#define SCENE_ABSENT_FILE 0x600000
#define SCENE_STACK 0x7ff00000
#define SCENE_VECTORS 0xffff0000

/* The run-time address of a byte of a function. */
#define AT(slot, offset) (SCENE_BIAS + SCENE_TEXT + (slot)*SCENE_SLOT + (offset))

struct scene {
	/* Set before the first walk. */
	const struct arch *arch;
	struct run run;
	uint8_t text[SCENE_SLOTS * SCENE_SLOT];
	const char *names[SCENE_SLOTS]; /* NULL for no symbol */
	unsigned sizes[SCENE_SLOTS];	/* of the symbols; 0 for the whole slot */
	bool is_thumb[SCENE_SLOTS];
	struct perf_bytes eh_frame;

	/* Set before any walk. */
	struct registers registers; /* sp is SCENE_STACK; none are sampled if `known` is 0 */
	struct raw_sample sample;

	struct frames frames;
	struct perf_bytes image;
	struct recording *recording;
	struct search_paths paths;
	struct object_store *store;
	struct address_space space;
	struct unwinder *unwinder;
};

struct scene *scene_create(const struct arch *arch, bool big_endian);
void scene_destroy(struct scene *scene);
DEFINE_AUTO(scene)

/* Gives a slot's function these call frame instructions. They start with no rules. */
void scene_add_cfi(struct scene *scene, unsigned slot, const void *instructions, size_t size);

enum stack_end scene_walk(struct scene *scene);

/*
 * Makes a scene of arbitrary bytes and walks it. Aborts if a rule of the safe walk is broken, or if
 * the memory around the copy makes a difference. Returns the number of frames.
 */
size_t scene_improvise(const uint8_t *bytes, size_t size);
