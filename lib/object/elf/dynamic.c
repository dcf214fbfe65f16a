/* sstrip, as board images use it, removes the section headers. The loader's tables remain. */
#include "elf_file.h"
#include "lib/object/dwarf/frame_ranges.h"

/* From an address to the end of its segment; empty if it is in none. */
static struct cursor bytes_at(const struct elf_file *file, uint64_t elf_vaddr)
{
	struct code window;

	if (!elf_vaddr || !elf_file_window(file, elf_file_segment_at(file, elf_vaddr, 0), &window))
		return (struct cursor){.failed = true};
	return code_cursor(&window, elf_vaddr, file->big_endian);
}

/* Returns its index, or 0. The size is cut to what the segment holds. */
static uint32_t add_section(struct elf_file *file, const char *name, GElf_Shdr header)
{
	struct cursor bytes = bytes_at(file, header.sh_addr);

	if (!bytes.left)
		return 0;
	header.sh_flags = SHF_ALLOC;
	header.sh_offset = (uint64_t)(bytes.at - file->bytes);
	header.sh_size = MIN(header.sh_size, bytes.left);
	array_push(&file->sections, (struct section){name, header});
	return (uint32_t)file->sections.count - 1;
}

uint64_t elf_file_dynamic_value(const struct elf_file *file, uint64_t wanted)
{
	const GElf_Phdr *segment = elf_file_segment(file, PT_DYNAMIC);

	if (!segment)
		return 0;

	struct cursor entries = elf_file_cursor(file, segment->p_offset, segment->p_filesz);

	for (uint64_t tag; (tag = cursor_word(&entries, file->word_size)) != DT_NULL;) {
		uint64_t value = cursor_word(&entries, file->word_size);

		if (tag == wanted)
			return value;
	}
	return 0;
}

/* The last symbol ends the chain of the bucket that starts last. */
static uint64_t count_gnu_hash(struct cursor table, unsigned word_size)
{
	uint32_t buckets = cursor_u32(&table), first = cursor_u32(&table);
	uint64_t filter_words = cursor_u32(&table), last = 0;

	cursor_take(&table, sizeof(uint32_t) + filter_words * word_size);
	for (uint32_t i = 0; i < buckets && !table.failed; i++) {
		uint32_t start = cursor_u32(&table);

		last = MAX(last, start);
	}
	if (last < first)
		return first;
	cursor_take(&table, (last - first) * sizeof(uint32_t));
	while (!(cursor_u32(&table) & 1) && !table.failed)
		last++;
	return table.failed ? 0 : last + 1;
}

static uint64_t count_dynamic_symbols(const struct elf_file *file)
{
	struct cursor hash = bytes_at(file, elf_file_dynamic_value(file, DT_HASH));

	if (cursor_u32(&hash))
		return cursor_u32(&hash);
	return count_gnu_hash(bytes_at(file, elf_file_dynamic_value(file, DT_GNU_HASH)),
			      file->word_size);
}

static void infer_symbols(struct elf_file *file)
{
	uint64_t count = count_dynamic_symbols(file);
	GElf_Shdr strings = {.sh_type = SHT_STRTAB,
			     .sh_addr = elf_file_dynamic_value(file, DT_STRTAB),
			     .sh_size = elf_file_dynamic_value(file, DT_STRSZ)};
	GElf_Shdr symbols = {.sh_type = SHT_DYNSYM,
			     .sh_addr = elf_file_dynamic_value(file, DT_SYMTAB),
			     .sh_size = count * elf_file_dynamic_value(file, DT_SYMENT),
			     .sh_link = add_section(file, ".dynstr", strings)};
	GElf_Shdr versions = {.sh_type = SHT_GNU_versym,
			      .sh_addr = elf_file_dynamic_value(file, DT_VERSYM),
			      .sh_size = count * sizeof(GElf_Versym)};

	add_section(file, ".dynsym", symbols);
	add_section(file, ".gnu.version", versions);
}

static void infer_frames(struct elf_file *file)
{
	GElf_Shdr frames = {.sh_type = SHT_PROGBITS, .sh_size = UINT64_MAX};
	struct code index;

	if (elf_file_window(file, elf_file_segment(file, PT_GNU_EH_FRAME), &index)) {
		frames.sh_addr = frame_ranges_locate(&index, file->word_size);
		add_section(file, ".eh_frame", frames);
	}
}

void elf_file_infer_sections(struct elf_file *file)
{
	if (!file->sections.count)
		array_push(&file->sections, (struct section){.name = ""});
	infer_symbols(file);
	infer_frames(file);
}
