#include "objects.h"

#include "base/cursor.h"
#include "lib/runtime/notes.h"
#include "model/script_code.h"

#define LONGEST_TEXT 4096
#define LARGEST_LINE_TABLE (16 << 20)
#define INSTRUCTION_SIZE 2
#define POINTER_TAGS UINT64_C(3)

/* Python keeps a path's bytes that are not UTF-8 as these, plus the byte. */
#define ESCAPED_BYTES 0xdc00

/* The kinds of entry in a line table, as InternalDocs/code_objects.md of CPython has them. */
enum {
	ENTRY_SAME_LINE = 10, /* and the next two add one and two */
	ENTRY_NO_COLUMNS = 13,
	ENTRY_LONG,
	ENTRY_NO_LINE,
};

static void put_character(struct buffer *text, uint32_t character)
{
	if (character < 0x80 || (character & ~0x7fU) == ESCAPED_BYTES + 0x80) {
		buffer_put_u8(text, character);
		return;
	}

	int more = 1 + (character >= 0x800) + (character >= 0x10000);

	buffer_put_u8(text, 0xff80 >> more | character >> 6 * more);
	while (more--)
		buffer_put_u8(text, 0x80 | (character >> 6 * more & 0x3f));
}

static unsigned bit_field(uint32_t word, unsigned first, unsigned width)
{
	return word >> (HOST_IS_BIG_ENDIAN ? 32 - first - width : first) & ((1U << width) - 1);
}

static void put_bytes(struct peek *peek, uint64_t address, size_t left, struct buffer *text)
{
	while (left && !peek->failed) {
		size_t size = left;
		const uint8_t *bytes = peek_span(peek, address, &size);

		buffer_put(text, bytes, size);
		address += size;
		left -= size;
	}
}

/* As UTF-8, with a NUL. */
static void put_text(struct python_heap *heap, uint64_t object, struct buffer *text)
{
	const struct python_layout *layout = &heap->layout;
	struct peek *peek = &heap->peek;
	uint32_t state = peek_number(peek, object + layout->offsets[TEXT_STATE], sizeof(state));
	uint64_t length = python_field(heap, object, TEXT_LENGTH);
	size_t width = bit_field(state, layout->text_kind_bit, 3), start = text->size;
	bool is_compact = bit_field(state, layout->text_kind_bit + 3, 1);
	bool is_ascii = bit_field(state, layout->text_kind_bit + 4, 1);

	peek->failed |= !is_compact || length > LONGEST_TEXT || __builtin_popcount(width) != 1;
	if (is_ascii)
		put_bytes(peek, object + layout->offsets[TEXT_ASCII_DATA], length, text);
	for (size_t i = 0; !is_ascii && i < length && !peek->failed; i++)
		put_character(text, peek_number(peek, object + layout->text_wide_data + i * width,
						width));
	buffer_put_u8(text, 0);
	peek->failed |= strlen((const char *)text->bytes + start) != text->size - start - 1;
}

struct line_search {
	uint64_t wanted, end; /* in instructions; the latter is that of the entries so far */
	uint32_t line, step, shift;
	unsigned kind;
	bool is_in_step;
};

/* Only an entry's first byte has the top bit. False once the wanted entry is whole. */
static inline bool take_table_byte(struct line_search *search, uint8_t byte)
{
	if (byte & 0x80) {
		if (search->end > search->wanted)
			return false;
		search->end += (byte & 7) + 1;
		search->kind = byte >> 3 & 15;
		search->is_in_step = search->kind == ENTRY_NO_COLUMNS || search->kind == ENTRY_LONG;
		search->step = search->shift = 0;
		if (search->kind > ENTRY_SAME_LINE && search->kind < ENTRY_NO_COLUMNS)
			search->line += search->kind - ENTRY_SAME_LINE;
	} else if (search->is_in_step) {
		search->step |= (byte & 0x3fU) << search->shift % 32;
		search->shift += 6;
		search->is_in_step = byte & 0x40;
		if (!search->is_in_step)
			search->line += search->step & 1 ? -(search->step >> 1) : search->step >> 1;
	}
	return true;
}

/* 0 if the instruction has none. */
static uint32_t line_at(struct python_heap *heap, uint64_t code, uint32_t first_line,
			uint64_t instruction)
{
	uint64_t table = python_field(heap, code, CODE_LINE_TABLE);
	uint64_t at = table + heap->layout.offsets[BYTES_DATA];
	uint64_t end = at + MIN(python_field(heap, table, OBJECT_SIZE), LARGEST_LINE_TABLE);
	struct line_search search = {.wanted = instruction, .line = first_line};

	for (bool goes_on = true; goes_on && at < end && !heap->peek.failed;) {
		size_t size = end - at;
		const uint8_t *bytes = peek_span(&heap->peek, at, &size);

		for (size_t i = 0; goes_on && i < size; i++)
			goes_on = take_table_byte(&search, bytes[i]);
		at += size;
	}
	return search.end > instruction && search.kind != ENTRY_NO_LINE ? search.line : 0;
}

static uint64_t first_instruction(struct python_heap *heap, uint64_t frame, uint64_t code)
{
	const uint32_t *offsets = heap->layout.offsets;
	struct peek *peek = &heap->peek;

	if (!offsets[CODE_COPIES])
		return code + offsets[CODE_INSTRUCTIONS];

	uint64_t index = peek_number(peek, frame + offsets[FRAME_COPY_INDEX], sizeof(int32_t));

	/* The array begins with its length. */
	return peek_word(peek,
			 python_field(heap, code, CODE_COPIES) + (1 + index) * peek->word_size);
}

static uint32_t line_of_frame(struct python_heap *heap, uint64_t frame, uint64_t code,
			      uint32_t first_line)
{
	uint64_t first = first_instruction(heap, frame, code);
	uint64_t current = python_field(heap, frame, FRAME_INSTRUCTION);

	if (current + INSTRUCTION_SIZE == first) /* it has yet to start */
		return first_line;
	return line_at(heap, code, first_line, (current - first) / INSTRUCTION_SIZE);
}

uint64_t python_describe_frame(struct python_heap *heap, uint64_t frame, struct buffer *notes)
{
	/* From 3.13, a frame of this code lies under each __init__, to check its result. */
	static const char shim[] = "__init__\0__init__";
	uint64_t code = python_field(heap, frame, FRAME_CODE) & ~POINTER_TAGS;
	size_t start = notes->size, texts = start + 1 + sizeof(uint64_t);

	heap->peek.failed |= python_field(heap, code, OBJECT_TYPE) != heap->code_type;

	uint32_t first_line = peek_number(&heap->peek, code + heap->layout.offsets[CODE_FIRST_LINE],
					  sizeof(first_line));

	buffer_put_u8(notes, NOTE_FUNCTION);
	buffer_put_u64(notes, 0);
	put_text(heap, python_field(heap, code, CODE_FILE), notes);
	put_text(heap, python_field(heap, code, CODE_NAME), notes);
	if (notes->size - texts == sizeof(shim) &&
	    !memcmp(notes->bytes + texts, shim, sizeof(shim))) {
		notes->size = start;
		return 0;
	}

	uint64_t key = script_function_key(
		hash_bytes(notes->bytes + texts, notes->size - texts, first_line));
	uint64_t stored = htole64(key);
	uint32_t line = line_of_frame(heap, frame, code, first_line);

	memcpy(notes->bytes + start + 1, &stored, sizeof(stored));
	return key + (line < SCRIPT_LINES ? line : 0);
}
