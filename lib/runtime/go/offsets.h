/* Where Go's runtime keeps a goroutine (its `g`) and a thread (its `m`). */
#pragma once

#include "object/object.h"

/* The words that every g starts with, from Go 1.18 on. */
enum g_word {
	G_STACK_BOTTOM,
	G_STACK_TOP,
	G_THREAD = 6,
	G_SAVED_SP,
	G_SAVED_PC,
	G_SAVED_LR = 11, /* or the next */
	G_WORDS = 13
};

/* In bytes. An m starts with the g of the thread's own stack. */
struct m_offsets {
	unsigned signal_g, current_g;
};

#define LARGEST_M_OFFSET 1024

/* From the program's own instructions. False unless they are as expected. */
bool go_find_offsets(struct object *object, struct m_offsets *offsets);
