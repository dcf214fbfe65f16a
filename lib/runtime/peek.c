#include "peek.h"

#include "base/cursor.h"

#define MOST_IDLE_SAMPLES 3

void peek_begin(struct peek *peek, const struct target_memory *memory)
{
	struct iovec here[PEEK_BLOCKS], there[PEEK_BLOCKS];
	size_t count = 0, got = 0;

	peek->memory = memory;
	peek->failed = false;
	for (size_t i = 0; i < PEEK_BLOCKS; i++) {
		uintptr_t start = (uintptr_t)peek->starts[i];

		if (!start || start != peek->starts[i] || peek->idle[i] >= MOST_IDLE_SAMPLES)
			continue;
		peek->starts[count] = start;
		peek->idle[count] = peek->idle[i] + 1;
		here[count] = (struct iovec){peek->blocks[count], PEEK_BLOCK_SIZE};
		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		there[count++] = (struct iovec){(void *)start, PEEK_BLOCK_SIZE};
	}
	if (count && memory->read_pieces)
		got = memory->read_pieces(memory->context, here, there, count) / PEEK_BLOCK_SIZE;
	memset(peek->starts + got, 0, (PEEK_BLOCKS - got) * sizeof(*peek->starts));
	peek->next = got;
}

/* Makes it the last one used. */
static bool load(struct peek *peek, uint64_t start)
{
	const struct target_memory *memory = peek->memory;

	if (peek->starts[peek->last] == start)
		return true;
	for (peek->last = 0; peek->last < PEEK_BLOCKS; peek->last++)
		if (peek->starts[peek->last] == start)
			return true;
	peek->last = peek->next++ % PEEK_BLOCKS;

	size_t size =
		memory->read(memory->context, start, peek->blocks[peek->last], PEEK_BLOCK_SIZE);

	peek->starts[peek->last] = size == PEEK_BLOCK_SIZE ? start : 0;
	return peek->starts[peek->last];
}

const uint8_t *peek_span(struct peek *peek, uint64_t address, size_t *size)
{
	size_t offset = address % PEEK_BLOCK_SIZE;
	uint64_t start = address - offset;

	peek->failed = peek->failed || !start || !load(peek, start);
	peek->idle[peek->last] = 0;
	*size = peek->failed ? 0 : MIN(*size, PEEK_BLOCK_SIZE - offset);
	return peek->blocks[peek->last] + offset;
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
