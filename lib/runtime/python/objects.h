/* Reads CPython's objects. One that is not what it should be sets the peek's `failed`. */
#pragma once

#include "layout.h"

struct python_heap {
	struct python_layout layout;
	uint64_t code_type; /* the address of PyCode_Type */
	struct peek peek;
};

/* A pointer, or another word. */
static inline uint64_t python_field(struct python_heap *heap, uint64_t object,
				    enum python_field field)
{
	return peek_word(&heap->peek, object + heap->layout.offsets[field]);
}

/*
 * Adds a NOTE_FUNCTION for a frame's code, and gives the frame's address as a NOTE_FRAME has it.
 * That is 0 for a frame that Python's own tracebacks hide.
 */
uint64_t python_describe_frame(struct python_heap *heap, uint64_t frame, struct buffer *notes);
