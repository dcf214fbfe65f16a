#include "frame_ranges.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/hash.h"
#include "debug_sections.h"

#define ENCODING_FORMAT 0x0f

struct frame_section {
	const struct elf_file *file;
	struct code window;
	bool is_eh_frame;
	struct map encodings; /* a CIE's offset to its pointer encoding, plus one */
};

static uint64_t read_number(struct cursor *cursor, uint8_t encoding, unsigned word_size)
{
	switch (encoding & ENCODING_FORMAT) {
	case DW_EH_PE_absptr:
		return cursor_word(cursor, word_size);
	case DW_EH_PE_uleb128:
		return cursor_varint(cursor);
	case DW_EH_PE_udata2:
		return cursor_u16(cursor);
	case DW_EH_PE_sdata2:
		return (uint64_t)(int16_t)cursor_u16(cursor);
	case DW_EH_PE_udata4:
		return cursor_u32(cursor);
	case DW_EH_PE_sdata4:
		return (uint64_t)(int32_t)cursor_u32(cursor);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return cursor_u64(cursor);
	default:
		cursor_fail(cursor);
		return 0;
	}
}

/* `cursor` is inside `window`. */
static uint64_t read_pointer(struct cursor *cursor, uint8_t encoding, const struct code *window,
			     unsigned word_size)
{
	uint64_t here = window->elf_vaddr + (uint64_t)(cursor->at - window->bytes);
	uint64_t value = read_number(cursor, encoding, word_size);
	unsigned base = encoding & ~ENCODING_FORMAT;

	if (base == DW_EH_PE_pcrel)
		value += here;
	else if (base != DW_EH_PE_absptr)
		cursor_fail(cursor);
	return word_size == 4 ? (uint32_t)value : value;
}

uint64_t frame_ranges_locate(const struct code *index, unsigned word_size)
{
	struct cursor cursor = code_cursor(index, index->elf_vaddr, index->big_endian_data);
	uint8_t version = cursor_u8(&cursor), encoding = cursor_u8(&cursor);

	cursor_u16(&cursor); /* the encodings of the search table */

	uint64_t address = read_pointer(&cursor, encoding, index, word_size);

	return version == 1 && !cursor.failed ? address : 0;
}

static uint8_t pointer_encoding(const struct elf_file *file, const Dwarf_CIE *cie)
{
	struct cursor data =
		cursor_over(cie->augmentation_data, cie->augmentation_data_size, file->big_endian);

	if (cie->augmentation[0] != 'z')
		return DW_EH_PE_absptr;
	for (const char *letter = cie->augmentation + 1; *letter; letter++) {
		if (*letter == 'R')
			return cursor_u8(&data);
		if (*letter == 'L')
			cursor_u8(&data);
		else if (*letter == 'P')
			read_number(&data, cursor_u8(&data), file->word_size);
	}
	return DW_EH_PE_absptr;
}

static void add_range(const struct frame_section *section, const Dwarf_FDE *fde,
		      struct symbols *ranges)
{
	const struct elf_file *file = section->file;
	uint64_t known = map_get(&section->encodings, fde->CIE_pointer);

	if (!known || fde->end < fde->start)
		return;

	uint8_t encoding = (uint8_t)(known - 1);
	struct cursor cursor =
		cursor_over(fde->start, (size_t)(fde->end - fde->start), file->big_endian);
	uint64_t start = read_pointer(&cursor, encoding, &section->window, file->word_size);
	uint64_t size = read_number(&cursor, encoding, file->word_size);

	if (file->arch == ARCH_ARM)
		start &= ~UINT64_C(1);

	const struct code_range *code = elf_file_code_range(file, start);

	/* The linker leaves the entry of a discarded function at address 0. */
	if (!cursor.failed && start && size && code)
		array_push(ranges,
			   (struct symbol){.address = start, .size = MIN(size, code->end - start)});
}

static void read_section(struct frame_section *section, struct symbols *ranges)
{
	Elf_Data data = {.d_buf = (void *)section->window.bytes, .d_size = section->window.size};
	Dwarf_CFI_Entry entry;

	for (Dwarf_Off offset = 0, next = 0; offset < data.d_size; offset = next) {
		int status = dwarf_next_cfi(section->file->header.e_ident, &data,
					    section->is_eh_frame, offset, &next, &entry);

		if (status > 0 || next <= offset)
			break;
		if (status < 0)
			continue;
		if (dwarf_cfi_cie_p(&entry))
			map_set(&section->encodings, offset,
				pointer_encoding(section->file, &entry.cie) + 1U);
		else
			add_range(section, &entry.fde, ranges);
	}
	map_free(&section->encodings, NULL);
}

void frame_ranges_read(const struct elf_file *file, struct symbols *ranges)
{
	const struct section *eh_frame = elf_file_section(file, ".eh_frame");
	AUTO_BUFFER struct buffer debug_frame = {0};

	if (eh_frame) {
		struct cursor bytes = elf_file_section_cursor(file, eh_frame);
		struct code window = {.bytes = bytes.at,
				      .size = bytes.left,
				      .elf_vaddr = eh_frame->header.sh_addr};

		read_section(&(struct frame_section){file, window, .is_eh_frame = true}, ranges);
	}
	error_free(debug_section_read(file, "frame", &debug_frame));

	struct code window = {.bytes = debug_frame.bytes, .size = debug_frame.size};

	read_section(&(struct frame_section){file, window, .is_eh_frame = false}, ranges);
}
