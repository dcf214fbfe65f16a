#include "object/code_image.h"

#include <errno.h>

#include "new_elf.h"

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
	SECTION_STRTAB
};

static void begin(Elf *elf, const struct code_stretch *stretch)
{
	static const uint16_t machines[ARCH_COUNT] = {[ARCH_ARM] = EM_ARM,
						      [ARCH_AARCH64] = EM_AARCH64,
						      [ARCH_X86_64] = EM_X86_64,
						      [ARCH_X86] = EM_386};
	const struct code *code = &stretch->code;
	bool wide = stretch->arch == ARCH_AARCH64 || stretch->arch == ARCH_X86_64;
	bool be8 = code->big_endian_data && !code->big_endian_instructions;
	GElf_Ehdr header = {.e_type = ET_EXEC, .e_machine = machines[stretch->arch]};

	header.e_ident[EI_CLASS] = wide ? ELFCLASS64 : ELFCLASS32;
	header.e_ident[EI_DATA] = code->big_endian_data ? ELFDATA2MSB : ELFDATA2LSB;
	if (stretch->arch == ARCH_ARM)
		header.e_flags = EF_ARM_EABI_VER5 | (be8 ? EF_ARM_BE8 : 0);
	new_elf_begin(elf, &header);
}

/* All are local, of no type and no size. Returns their memory. */
static void *add_symbols(Elf *elf, const struct code_stretch *stretch)
{
	static const uint32_t marks[] = {
		[MODE_ARM] = NAME_ARM, [MODE_THUMB] = NAME_THUMB, [MODE_DATA] = NAME_DATA};
	size_t count = 2 + stretch->modes.count,
	       size = gelf_fsize(elf, ELF_T_SYM, count, EV_CURRENT);
	void *memory = must_calloc(1, size);
	GElf_Shdr header = {NAME_SYMTAB, SHT_SYMTAB, .sh_link = SECTION_STRTAB, .sh_info = count};
	Elf_Data *table = elf_getdata(new_elf_add(elf, header, ELF_T_SYM, memory, size), NULL);
	int index = 1;

	/* With a symbol below them all, addresses get a label, which tells them from numbers. */
	gelf_update_sym(table, index++, &(GElf_Sym){NAME_ZERO, .st_shndx = SHN_ABS});
	array_for_each(change, &stretch->modes)
		gelf_update_sym(table, index++,
				&(GElf_Sym){marks[change->mode], .st_shndx = SECTION_TEXT,
					    .st_value = stretch->code.elf_vaddr + change->offset});
	return memory;
}

struct error *code_image_write(const struct code_stretch *stretch, int fd)
{
	const struct code *code = &stretch->code;
	GElf_Shdr text = {NAME_TEXT, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR,
			  .sh_addr = code->elf_vaddr};

	if (stretch->arch != ARCH_AARCH64 && stretch->arch != ARCH_X86_64 &&
	    code->elf_vaddr + code->size > UINT32_MAX)
		return error_cause(EOVERFLOW);
	elf_version(EV_CURRENT);

	Elf *elf = elf_begin(fd, ELF_C_WRITE, NULL);

	begin(elf, stretch);
	new_elf_add(elf, text, ELF_T_BYTE, code->bytes, code->size);

	void *symbols = add_symbols(elf, stretch);

	new_elf_add_names(elf, NAME_STRTAB, names, sizeof(names));
	errno = 0;

	struct error *error = elf_update(elf, ELF_C_WRITE) < 0 ? error_cause(errno ?: EIO) : NULL;

	elf_end(elf);
	free(symbols);
	return error;
}
