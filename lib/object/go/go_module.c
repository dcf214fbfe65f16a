/*
 * Finds .gopclntab, and the runtime's `moduledata` that points to it. Only that says where the code
 * and the inline trees start, and a stripped program has no symbol for it.
 */
#include "lib/object/elf/relocations.h"
#include "pclntab.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define BUILD_INFO_REACH 4096

/* Words of `moduledata`. */
enum {
	MODULE_NAMES = 1,
	MODULE_END_OF_CODE = 21,
	MODULE_TEXT = 22,
	MODULE_FUNCTION_DATA_1_18 = 38,
	MODULE_FUNCTION_DATA_1_20 = 40,
	MODULE_WORDS
};

struct module_search {
	const struct elf_file *file;
	uint64_t header, names; /* their addresses */
	uint64_t words[MODULE_WORDS];
};

static struct cursor bytes_from(const struct elf_file *file, uint64_t elf_vaddr)
{
	struct code window = {0};

	elf_file_window(file, elf_file_segment_at(file, elf_vaddr, 0), &window);
	return code_cursor(&window, elf_vaddr, file->big_endian);
}

static bool read_header(struct module_search *search, struct cursor start, struct pclntab *table)
{
	unsigned word_size = search->file->word_size;
	struct cursor header = start;
	uint32_t magic = cursor_u32(&header);
	struct cursor *parts[] = {&table->names, &table->unit_files, &table->file_names,
				  &table->pc_values, &table->functions};

	if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || cursor_u16(&header))
		return false;
	table->has_start_lines = magic == MAGIC_1_20;
	table->pc_quantum = cursor_u8(&header);
	if (cursor_u8(&header) != word_size)
		return false;
	table->function_count = cursor_word(&header, word_size);
	cursor_take(&header, 2 * word_size); /* the count of files; `text`, or 0 from Go 1.26 */
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		*parts[i] = pclntab_at(start, cursor_word(&header, word_size));
	search->names = search->header + (start.left - table->names.left);
	return !header.failed && table->function_count < table->functions.left / 8;
}

static void read_stored_words(struct module_search *search, uint64_t elf_vaddr)
{
	struct cursor words = bytes_from(search->file, elf_vaddr);

	for (size_t i = 0; i < MODULE_WORDS; i++)
		search->words[i] = cursor_word(&words, search->file->word_size);
}

static bool is_module(const struct module_search *search)
{
	return search->words[0] == search->header && search->words[MODULE_NAMES] == search->names;
}

static bool find_stored_module(struct module_search *search, uint64_t start, uint64_t size)
{
	struct cursor words = bytes_from(search->file, start);
	unsigned word_size = search->file->word_size;

	for (uint64_t offset = 0; offset < size && words.left; offset += word_size) {
		if (cursor_word(&words, word_size) != search->header)
			continue;
		read_stored_words(search, start + offset);
		if (is_module(search))
			return true;
	}
	return false;
}

/* In position-independent code, a pointer may be in its relocation alone. */
static bool find_relocated_module(struct module_search *search, const struct section *section)
{
	struct relocations all = relocations_of(search->file, section), rest;
	unsigned word_size = search->file->word_size;
	struct relocation first, other;

	all.next = 0;
	for (struct relocations firsts = all; relocations_next(&firsts, &first);) {
		if (first.symbol || first.addend != search->header)
			continue;
		read_stored_words(search, first.slot);
		for (rest = all; relocations_next(&rest, &other);)
			if (!other.symbol && other.slot - first.slot < MODULE_WORDS * word_size)
				search->words[(other.slot - first.slot) / word_size] = other.addend;
		return is_module(search);
	}
	return false;
}

static bool is_writable(const GElf_Phdr *segment)
{
	return segment->p_type == PT_LOAD && segment->p_flags & PF_W;
}

static bool find_module(struct module_search *search)
{
	const struct section *own = elf_file_section(search->file, ".go.module");

	if (!own)
		own = elf_file_section(search->file, ".noptrdata");
	if (own && find_stored_module(search, own->header.sh_addr, own->header.sh_size))
		return true;
	array_for_each(segment, &search->file->segments)
		if (!own && is_writable(segment) &&
		    find_stored_module(search, segment->p_vaddr, segment->p_filesz))
			return true;
	array_for_each(section, &search->file->sections)
		if (find_relocated_module(search, section))
			return true;
	return false;
}

static bool open_at(const struct elf_file *file, uint64_t elf_vaddr, struct pclntab *table)
{
	struct module_search search = {.file = file, .header = elf_vaddr};

	if (!read_header(&search, bytes_from(file, elf_vaddr), table) || !find_module(&search))
		return false;

	struct cursor last = pclntab_at(table->functions, (uint64_t)table->function_count * 8);

	table->text = search.words[MODULE_TEXT];
	table->function_data =
		bytes_from(file, search.words[table->has_start_lines ? MODULE_FUNCTION_DATA_1_20
								     : MODULE_FUNCTION_DATA_1_18]);
	/* They differ if the code was split into several sections, with stubs between them. */
	return search.words[MODULE_END_OF_CODE] - (table->text + cursor_u32(&last)) <= 1;
}

/* Without section headers, as sstrip leaves a file, Go's data still opens with this. */
static bool is_go(const struct elf_file *file)
{
	static const char mark[] = "\xff Go buildinf:";

	if (file->header.e_shnum)
		return elf_file_section(file, ".noptrdata");
	array_for_each(segment, &file->segments) {
		struct cursor data = bytes_from(file, segment->p_vaddr);

		if (is_writable(segment) && data.left &&
		    memmem(data.at, MIN(data.left, BUILD_INFO_REACH), mark, strlen(mark)))
			return true;
	}
	return false;
}

/* A system linker merges the table of a position-independent program into another section. */
static bool open_in_segments(const struct elf_file *file, struct pclntab *table)
{
	array_for_each(segment, &file->segments) {
		uint64_t start = segment->p_vaddr + -segment->p_vaddr % 4;
		struct cursor words = bytes_from(file, start);

		if (segment->p_type != PT_LOAD || segment->p_flags & PF_X)
			continue;
		for (uint64_t elf_vaddr = start; words.left; elf_vaddr += 4)
			if ((cursor_u32(&words) | 1) == MAGIC_1_20 &&
			    open_at(file, elf_vaddr, table))
				return true;
	}
	return false;
}

bool pclntab_open(const struct elf_file *file, struct pclntab *table)
{
	const struct section *section = elf_file_section(file, ".gopclntab");

	if (!section)
		section = elf_file_section(file, ".data.rel.ro.gopclntab");
	if (section)
		return open_at(file, section->header.sh_addr, table);
	return is_go(file) && open_in_segments(file, table);
}
