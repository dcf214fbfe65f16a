/* Maps an ELF file, and reads its headers. */
#include <errno.h>

#include "base/file.h"
#include "elf_file.h"
#include "library_memory.h"
#include "truncation.h"

static enum arch_id arch_of(const GElf_Ehdr *header)
{
	switch (header->e_machine) {
	case EM_ARM:
		return ARCH_ARM;
	case EM_AARCH64:
		return ARCH_AARCH64;
	case EM_X86_64:
		return ARCH_X86_64;
	case EM_386:
		return ARCH_X86;
	default:
		return ARCH_UNKNOWN;
	}
}

static void read_segments(struct elf_file *file)
{
	size_t count = 0;
	GElf_Phdr segment;

	elf_getphdrnum(file->elf, &count);
	for (size_t i = 0; i < count && gelf_getphdr(file->elf, (int)i, &segment); i++)
		array_push(&file->segments, segment);
	file->is_cut_off |= file->segments.count < file->header.e_phnum;
}

static void name_sections(struct elf_file *file)
{
	size_t index;

	if (elf_getshdrstrndx(file->elf, &index) || index >= file->sections.count)
		return;

	struct cursor table = elf_file_section_cursor(file, &file->sections.items[index]);

	if (table.failed)
		return;

	char *names = arena_alloc(&file->arena, table.left + 1);

	memcpy(names, table.at, table.left);
	array_for_each(section, &file->sections)
		if (section->header.sh_name < table.left)
			section->name = names + section->header.sh_name;
}

static void read_sections(struct elf_file *file)
{
	size_t count = 0;
	struct section section = {.name = ""};

	elf_getshdrnum(file->elf, &count);
	for (size_t i = 0; i < count && gelf_getshdr(elf_getscn(file->elf, i), &section.header);
	     i++) {
		if (i && section.header.sh_type != SHT_NOBITS)
			file->is_cut_off |= elf_file_section_cursor(file, &section).failed;
		array_push(&file->sections, section);
	}
	/* gelf_getshdr() blames its operand when it could not allocate the headers. */
	if (file->sections.count < count && errno == ENOMEM)
		memory_exhausted();
	file->is_cut_off |= file->header.e_shoff && file->sections.count < file->header.e_shnum;
	name_sections(file);
}

static void add_code_range(struct elf_file *file, uint64_t start, uint64_t size)
{
	if (start + size > start)
		array_push(&file->code_ranges, (struct code_range){start, start + size});
}

static int compare_ranges(const void *left, const void *right)
{
	const struct code_range *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static void find_code_ranges(struct elf_file *file)
{
	array_for_each(section, &file->sections)
		if (section->header.sh_flags & SHF_EXECINSTR)
			add_code_range(file, section->header.sh_addr, section->header.sh_size);
	if (!file->code_ranges.count) {
		array_for_each(segment, &file->segments)
			if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
				add_code_range(file, segment->p_vaddr, segment->p_memsz);
	}
	array_sort(&file->code_ranges, compare_ranges);
}

static void read_tables(struct elf_file *file)
{
	WATCH_LIBRARY_MEMORY();

	read_segments(file);
	read_sections(file);
}

static struct error *read_headers(struct elf_file *file)
{
	if (!file->elf && errno == ENOMEM)
		memory_exhausted();
	if (!file->elf)
		return error_new("%s is a damaged ELF file (%s)", file->path, elf_errmsg(-1));
	if (elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header))
		return error_new("%s is not an ELF file", file->path);
	file->bytes = (const uint8_t *)elf_rawfile(file->elf, &file->size);
	if (!file->bytes)
		return error_errno(ENOMEM, "%s cannot be mapped", file->path);
	file->arch = arch_of(&file->header);
	file->word_size = file->header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
	file->big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
	read_tables(file);
	if (file->sections.count <= 1)
		elf_file_infer_sections(file);
	find_code_ranges(file);
	elf_file_identify(file);
	return NULL;
}

static struct elf_file *new_file(const char *path)
{
	struct elf_file *file = NEW(struct elf_file);

	elf_version(EV_CURRENT);
	file->path = must_strdup(path);
	errno = 0;
	return file;
}

struct error *elf_file_open_fd(const char *path, int fd, struct elf_file **result)
{
	AUTO(elf_file) *file = new_file(path);

	if (fstat(fd, &file->status))
		return error_errno(errno, "%s", path);
	if (file->status.st_size < (off_t)sizeof(Elf32_Ehdr))
		return error_new("%s is too short to be an ELF file", path);
	file->elf = truncation_begin(fd, ELF_C_READ_MMAP);
	TRY(read_headers(file));
	elf_cntl(file->elf, ELF_C_FDDONE);
	*result = TAKE(file);
	return NULL;
}

struct error *elf_file_open(const char *path, struct elf_file **file)
{
	AUTO_CLOSE int fd = -1;

	TRY(file_open_regular(path, 0, &fd, NULL));
	return elf_file_open_fd(path, fd, file);
}

struct error *elf_file_open_image(const char *name, const void *bytes, size_t size,
				  struct elf_file **result)
{
	AUTO(elf_file) *file = new_file(name);

	if (size < sizeof(Elf32_Ehdr))
		return error_new("%s is too short to be an ELF file", name);
	/* libelf wants aligned memory that it may write to. */
	file->elf = elf_memory(arena_copy(&file->arena, bytes, size), size);
	TRY(read_headers(file));
	*result = TAKE(file);
	return NULL;
}

void elf_file_destroy(struct elf_file *file)
{
	if (!file)
		return;
	truncation_end(file->elf);
	array_free(&file->segments);
	array_free(&file->sections);
	array_free(&file->code_ranges);
	arena_free(&file->arena);
	free(file->path);
	free(file);
}
