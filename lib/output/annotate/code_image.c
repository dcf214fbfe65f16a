#include "code_image.h"

#include <elf.h>

/* Serves as both string tables. */
static const char names[] = "\0.text\0.symtab\0.strtab\0$a\0$t\0$d\0zero";
enum {
	NAME_TEXT = 1,
	NAME_SYMTAB = 7,
	NAME_STRTAB = 15,
	NAME_ARM = 23,
	NAME_THUMB = 26,
	NAME_DATA = 29,
	NAME_ZERO = 32,
};

enum {
	SECTION_TEXT = 1,
	SECTION_SYMTAB,
	SECTION_STRTAB,
	SECTION_COUNT
};

struct writer {
	struct buffer *image;
	unsigned word_size;
	bool big_endian;
};

static void put(const struct writer *writer, unsigned size, uint64_t value)
{
	for (unsigned i = 0; i < size; i++)
		buffer_put_u8(writer->image, value >> 8 * (writer->big_endian ? size - 1 - i : i));
}

static void put_zeroes_up_to(const struct writer *writer, size_t offset)
{
	while (writer->image->size < offset)
		buffer_put_u8(writer->image, 0);
}

static void put_header(const struct writer *writer, const struct code_stretch *stretch,
		       size_t sections_offset)
{
	static const uint16_t machines[ARCH_COUNT] = {[ARCH_ARM] = EM_ARM,
						      [ARCH_AARCH64] = EM_AARCH64,
						      [ARCH_X86_64] = EM_X86_64,
						      [ARCH_X86] = EM_386};
	bool wide = writer->word_size == 8;
	bool be8 = writer->big_endian && !stretch->code.big_endian_instructions;

	buffer_put(writer->image, ELFMAG, SELFMAG);
	put(writer, 1, wide ? ELFCLASS64 : ELFCLASS32);
	put(writer, 1, writer->big_endian ? ELFDATA2MSB : ELFDATA2LSB);
	put(writer, 1, EV_CURRENT);
	put_zeroes_up_to(writer, EI_NIDENT);
	put(writer, 2, ET_EXEC);
	put(writer, 2, machines[stretch->arch]);
	put(writer, 4, EV_CURRENT);
	put(writer, writer->word_size, 0); /* no entry point */
	put(writer, writer->word_size, 0); /* no program headers */
	put(writer, writer->word_size, sections_offset);
	put(writer, 4, stretch->arch == ARCH_ARM ? EF_ARM_EABI_VER5 | (be8 ? EF_ARM_BE8 : 0) : 0);
	put(writer, 2, wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr));
	put(writer, 4, 0); /* size and number of program headers */
	put(writer, 2, wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
	put(writer, 2, SECTION_COUNT);
	put(writer, 2, SECTION_STRTAB);
}

static void put_section(const struct writer *writer, const Elf64_Shdr *section)
{
	put(writer, 4, section->sh_name);
	put(writer, 4, section->sh_type);
	put(writer, writer->word_size, section->sh_flags);
	put(writer, writer->word_size, section->sh_addr);
	put(writer, writer->word_size, section->sh_offset);
	put(writer, writer->word_size, section->sh_size);
	put(writer, 4, section->sh_link);
	put(writer, 4, section->sh_info);
	put(writer, writer->word_size, 1);
	put(writer, writer->word_size, section->sh_entsize);
}

/* A local symbol of no type and no size. */
static void put_symbol(const struct writer *writer, uint32_t name, uint64_t address,
		       uint16_t section)
{
	put(writer, 4, name);
	if (writer->word_size == 4) {
		put(writer, 4, address);
		put(writer, 4, 0);
	}
	put(writer, 2, 0);
	put(writer, 2, section);
	if (writer->word_size == 8) {
		put(writer, 8, address);
		put(writer, 8, 0);
	}
}

static void put_symbols(const struct writer *writer, const struct code_stretch *stretch)
{
	static const uint32_t marks[] = {
		[MODE_ARM] = NAME_ARM, [MODE_THUMB] = NAME_THUMB, [MODE_DATA] = NAME_DATA};

	put_symbol(writer, 0, 0, SHN_UNDEF);
	/* With a symbol below them all, addresses get a label, which tells them from numbers. */
	put_symbol(writer, NAME_ZERO, 0, SHN_ABS);
	for (size_t i = 0; i < stretch->modes.count; i++)
		put_symbol(writer, marks[stretch->modes.items[i].mode],
			   stretch->code.elf_vaddr + stretch->modes.items[i].offset, SECTION_TEXT);
}

void code_image_build(const struct code_stretch *stretch, struct buffer *image)
{
	const struct code *code = &stretch->code;
	bool wide = stretch->arch == ARCH_AARCH64 || stretch->arch == ARCH_X86_64;
	struct writer writer = {image, wide ? 8 : 4, code->big_endian_data};
	size_t symbol_size = wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
	size_t symbol_count = 2 + stretch->modes.count;
	size_t sections = sizeof(Elf64_Ehdr);
	size_t symbols = sections + SECTION_COUNT * sizeof(Elf64_Shdr);
	size_t strings = symbols + symbol_count * symbol_size;

	put_header(&writer, stretch, sections);
	put_zeroes_up_to(&writer, sections);
	put_section(&writer, &(Elf64_Shdr){0});
	put_section(&writer,
		    &(Elf64_Shdr){NAME_TEXT, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR,
				  .sh_addr = code->elf_vaddr, .sh_offset = strings + sizeof(names),
				  .sh_size = code->size});
	put_section(&writer, &(Elf64_Shdr){NAME_SYMTAB, SHT_SYMTAB, .sh_offset = symbols,
					   .sh_size = strings - symbols, .sh_link = SECTION_STRTAB,
					   .sh_info = symbol_count, .sh_entsize = symbol_size});
	put_section(&writer, &(Elf64_Shdr){NAME_STRTAB, SHT_STRTAB, .sh_offset = strings,
					   .sh_size = sizeof(names)});
	put_zeroes_up_to(&writer, symbols);
	put_symbols(&writer, stretch);
	buffer_put(image, names, sizeof(names));
	buffer_put(image, code->bytes, code->size);
}
