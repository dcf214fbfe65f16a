/*
 * Small reads of a process on this machine, served from a few large ones. A read that fails gives
 * zeroes and sets `failed`. No bytes are kept from one sample to the next: addresses get reused.
 */
#pragma once

#include "model/runtime_reader.h"

#define PEEK_BLOCK_SIZE 2048 /* divides every page size */
#define PEEK_BLOCKS 32

struct peek {
	const struct target_memory *memory;
	unsigned word_size;
	bool failed;
	uint64_t starts[PEEK_BLOCKS]; /* 0 for none */
	uint8_t idle[PEEK_BLOCKS];    /* samples since it was used */
	size_t last, next;	      /* the slots that were used last, and are reused next */
	uint8_t blocks[PEEK_BLOCKS][PEEK_BLOCK_SIZE];
};

/* Reads anew, at once, the blocks that the last samples used. */
void peek_begin(struct peek *peek, const struct target_memory *memory);

/* The bytes there, until the next call. Lowers `size` to as many as are at hand. */
const uint8_t *peek_span(struct peek *peek, uint64_t address, size_t *size);

/* An aligned number of 1, 2, 4 or 8 bytes. */
uint64_t peek_number(struct peek *peek, uint64_t address, size_t size);

static inline uint64_t peek_word(struct peek *peek, uint64_t address)
{
	return peek_number(peek, address, peek->word_size);
}
