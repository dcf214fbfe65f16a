#include "line_header.h"

#include <dwarf.h>

#define FIRST_VERSION_WITH_SUMS 5

/* Those that compilers use for a folder. */
static void skip_value(struct cursor *in, uint64_t form, size_t offset_size)
{
	if (form == DW_FORM_string)
		cursor_string(in);
	else if (form == DW_FORM_line_strp || form == DW_FORM_strp)
		cursor_take(in, offset_size);
	else
		cursor_fail(in);
}

static void skip_folders(struct cursor *header, size_t offset_size)
{
	if (cursor_u8(header) != 1 || cursor_varint(header) != DW_LNCT_path)
		cursor_fail(header);

	uint64_t form = cursor_varint(header);

	for (uint64_t count = cursor_varint(header); count && !header->failed; count--)
		skip_value(header, form, offset_size);
}

struct cursor line_header_sums(const struct dwarf_handle *handle, const struct elf_file *file,
			       uint64_t table_offset)
{
	const Elf_Data *section = dwarf_handle_section(handle, ".debug_line");
	bool has_sums = false;

	if (!section)
		return (struct cursor){0};

	struct cursor in = cursor_over(section->d_buf, section->d_size, file->big_endian);

	cursor_take(&in, table_offset);

	bool is_wide = cursor_u32(&in) == DWARF3_LENGTH_64_BIT;

	cursor_take(&in, is_wide ? sizeof(uint64_t) : 0);
	if (cursor_u16(&in) < FIRST_VERSION_WITH_SUMS)
		return (struct cursor){0};
	cursor_take(&in, 2); /* the sizes of an address and a segment */

	struct cursor header = cursor_split(&in, is_wide ? cursor_u64(&in) : cursor_u32(&in));

	cursor_take(&header, 5);		       /* how the program advances */
	cursor_take(&header, cursor_u8(&header) - 1U); /* the opcodes' lengths */
	skip_folders(&header, is_wide ? sizeof(uint64_t) : sizeof(uint32_t));
	for (unsigned count = cursor_u8(&header); count; count--) {
		has_sums |= cursor_varint(&header) == DW_LNCT_MD5;
		cursor_varint(&header); /* its form */
	}
	return has_sums && !header.failed ? header : (struct cursor){0};
}
