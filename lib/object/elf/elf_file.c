#include "elf_file.h"

#include "base/file.h"
#include "base/text.h"
#include "library_memory.h"

char *elf_file_folder(const struct elf_file *file)
{
	AUTO_FREE char *real = realpath(file->path, NULL);

	return real ? must_strndup(real, (size_t)(path_base_name(real) - real)) : must_strdup("./");
}

struct cursor elf_file_cursor(const struct elf_file *file, uint64_t offset, uint64_t size)
{
	struct cursor whole = cursor_over(file->bytes, file->size, file->big_endian);

	cursor_take(&whole, offset);
	return cursor_split(&whole, size);
}

struct cursor elf_file_section_cursor(const struct elf_file *file, const struct section *section)
{
	if (!section || section->header.sh_type == SHT_NOBITS)
		return (struct cursor){.failed = true};
	return elf_file_cursor(file, section->header.sh_offset, section->header.sh_size);
}

Elf_Data *elf_file_table(const struct elf_file *file, const struct section *section, Elf_Type type)
{
	WATCH_LIBRARY_MEMORY();
	struct cursor bytes = elf_file_section_cursor(file, section);
	size_t entry_size = gelf_fsize(file->elf, type, 1, EV_CURRENT);

	if (bytes.failed || !entry_size || bytes.left < entry_size)
		return NULL;
	return elf_getdata_rawchunk(file->elf, (int64_t)section->header.sh_offset,
				    bytes.left - bytes.left % entry_size, type);
}

const struct section *elf_file_section(const struct elf_file *file, const char *name)
{
	array_for_each(section, &file->sections)
		if (!strcmp(section->name, name) && elf_file_section_cursor(file, section).left)
			return section;
	return NULL;
}

const struct section *elf_file_section_of_type(const struct elf_file *file, uint32_t type)
{
	array_for_each(section, &file->sections)
		if (section->header.sh_type == type && elf_file_section_cursor(file, section).left)
			return section;
	return NULL;
}

Elf_Scn *elf_section_named(Elf *elf, const char *name)
{
	size_t names;
	GElf_Shdr header;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) &&
		    !text_compare(elf_strptr(elf, names, header.sh_name), name))
			return section;
	return NULL;
}

const struct section *elf_file_linked(const struct elf_file *file, const struct section *section)
{
	uint32_t link = section->header.sh_link;

	return link && link < file->sections.count ? &file->sections.items[link] : NULL;
}

const GElf_Phdr *elf_file_segment(const struct elf_file *file, uint32_t type)
{
	array_for_each(segment, &file->segments)
		if (segment->p_type == type)
			return segment;
	return NULL;
}

const GElf_Phdr *elf_file_segment_at(const struct elf_file *file, uint64_t elf_vaddr,
				     uint32_t flags)
{
	array_for_each(segment, &file->segments)
		if (segment->p_type == PT_LOAD && (segment->p_flags & flags) == flags &&
		    elf_vaddr - segment->p_vaddr < segment->p_filesz)
			return segment;
	return NULL;
}

bool elf_file_window(const struct elf_file *file, const GElf_Phdr *segment, struct code *window)
{
	if (!segment)
		return false;

	struct cursor bytes = elf_file_cursor(file, segment->p_offset, segment->p_filesz);
	bool is_be32 = file->arch == ARCH_ARM && !(file->header.e_flags & EF_ARM_BE8);

	if (!bytes.left)
		return false;
	*window = (struct code){
		.bytes = bytes.at,
		.elf_vaddr = segment->p_vaddr,
		.size = bytes.left,
		.big_endian_data = file->big_endian,
		.big_endian_instructions = file->big_endian && is_be32,
	};
	return true;
}

const struct code_range *elf_file_code_range(const struct elf_file *file, uint64_t elf_vaddr)
{
	const struct code_range *ranges = file->code_ranges.items;
	size_t after = COUNT_BEFORE(i, file->code_ranges.count, ranges[i].start <= elf_vaddr);

	return after && elf_vaddr < ranges[after - 1].end ? &ranges[after - 1] : NULL;
}

bool elf_file_has_code(const struct elf_file *file)
{
	array_for_each(section, &file->sections)
		if (section->header.sh_flags & SHF_EXECINSTR)
			return section->header.sh_type != SHT_NOBITS;
	return file->segments.count;
}
