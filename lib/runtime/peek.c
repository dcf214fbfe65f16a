#include "peek.h"

#include "base/cursor.h"
#include "base/hash.h"

void peek_begin(struct peek *peek, const struct target_memory *memory)
{
	peek->memory = memory;
	peek->failed = false;
	memset(peek->starts, 0, sizeof(peek->starts));
}

static bool load(struct peek *peek, size_t slot, uint64_t start)
{
	const struct target_memory *memory = peek->memory;

	if (peek->starts[slot] == start)
		return true;

	size_t size = memory->read(memory->context, start, peek->blocks[slot], PEEK_BLOCK_SIZE);

	peek->starts[slot] = size == PEEK_BLOCK_SIZE ? start : 0;
	return peek->starts[slot];
}

const uint8_t *peek_span(struct peek *peek, uint64_t address, size_t *size)
{
	size_t offset = address % PEEK_BLOCK_SIZE;
	uint64_t start = address - offset;
	size_t slot = hash_u64(start / PEEK_BLOCK_SIZE) % PEEK_BLOCKS;

	peek->failed = peek->failed || !start || !load(peek, slot, start);
	*size = peek->failed ? 0 : MIN(*size, PEEK_BLOCK_SIZE - offset);
	return peek->blocks[slot] + offset;
}

uint64_t peek_number(struct peek *peek, uint64_t address, size_t size)
{
	size_t found = size;
	const uint8_t *bytes = peek_span(peek, address, &found);
	struct cursor in = cursor_over(bytes, found, HOST_IS_BIG_ENDIAN);

	peek->failed |= found < size;
	if (size > 2)
		return cursor_word(&in, size);
	return size == 2 ? cursor_u16(&in) : cursor_u8(&in);
}
