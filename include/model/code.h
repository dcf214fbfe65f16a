/* A window onto a module's bytes, for reading instructions and unwind tables. */
#pragma once

#include "base/cursor.h"

struct code {
	const uint8_t *bytes;
	uint64_t elf_vaddr; /* of bytes[0] */
	size_t size;
	bool big_endian_data, big_endian_instructions; /* they differ in ARM's BE8 */
	struct map *memo; /* what its architecture has worked out about the bytes; may be NULL */
};

/* A cursor from `elf_vaddr` to the window's end. It has failed if the address is outside. */
static inline struct cursor code_cursor(const struct code *code, uint64_t elf_vaddr,
					bool big_endian)
{
	struct cursor cursor = cursor_over(code->bytes, code->size, big_endian);

	cursor_take(&cursor, elf_vaddr - code->elf_vaddr);
	return cursor;
}

/* Which instruction set 32-bit ARM code is in. */
enum code_mode {
	MODE_UNKNOWN,
	MODE_ARM,
	MODE_THUMB,
	MODE_DATA
};
