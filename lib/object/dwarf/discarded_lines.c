#include "discarded_lines.h"

#include <dwarf.h>

#define OPCODE_SIZE 3

/* As the top byte of an address: above all programs, and apart from where kernels are linked. */
#define FAR_AWAY 0xf0

void discarded_lines_move(const struct dwarf_handle *handle, const struct elf_file *file,
			  uint64_t table_offset)
{
	const Elf_Data *section = dwarf_handle_section(handle, ".debug_line");

	if (!section)
		return;

	struct cursor tables = cursor_over(section->d_buf, section->d_size, file->big_endian);

	cursor_take(&tables, table_offset);

	uint64_t length = cursor_u32(&tables);
	struct cursor table = cursor_split(
		&tables, length == DWARF3_LENGTH_64_BIT ? cursor_u64(&tables) : length);
	/* No other valid instructions hold these bytes, so the program need not be decoded. */
	const uint8_t set_to_zero[OPCODE_SIZE + sizeof(uint64_t)] = {0, 1 + file->word_size,
								     DW_LNE_set_address};

	for (uint8_t *found; table.left && (found = memmem(table.at, table.left, set_to_zero,
							   OPCODE_SIZE + file->word_size));) {
		found[OPCODE_SIZE + (file->big_endian ? 0 : file->word_size - 1)] = FAR_AWAY;
		cursor_take(&table, (uint64_t)(found - table.at) + OPCODE_SIZE);
	}
}
