#include "tools/check-arm-code/program.h"

#include <dwarf.h>
#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "arch/arm/unwind/frame_state.h"

static void read_segments(struct program *program, const GElf_Ehdr *header)
{
	const uint8_t *file = (const uint8_t *)elf_rawfile(program->elf, NULL);
	bool big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
	bool is_be32 = big_endian && header->e_machine == EM_ARM && !(header->e_flags & EF_ARM_BE8);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(program->elf, i, &segment); i++) {
		struct code code = {file + segment.p_offset,
				    segment.p_vaddr,
				    segment.p_filesz,
				    big_endian,
				    is_be32,
				    NULL};

		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			program->code = code;
		if (segment.p_type == PT_LOAD && !program->extab.size)
			program->extab = code;
		if (segment.p_type == PT_ARM_EXIDX && header->e_machine == EM_ARM)
			program->exidx = code;
	}
}

static void add_symbol(struct program *program, const GElf_Sym *symbol, const char *name)
{
	struct function function = {.name = name, .start = symbol->st_value & ~1ULL};
	GElf_Shdr section;

	if (!gelf_getshdr(elf_getscn(program->elf, symbol->st_shndx), &section) ||
	    !(section.sh_flags & SHF_ALLOC) || !code_holds(&program->code, function.start, 1))
		return;
	if (name[0] == '$') {
		function.start = symbol->st_value;
		function.mode = name[1] == 'd' ? MODE_DATA : name[1] == 't' ? MODE_THUMB : MODE_ARM;
		array_push(&program->regions, function);
	} else if (GELF_ST_TYPE(symbol->st_info) == STT_FUNC) {
		function.end = function.start + symbol->st_size;
		function.mode = symbol->st_value & 1 ? MODE_THUMB : MODE_ARM;
		array_push(&program->functions, function);
	}
}

static int compare_functions(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(b->end, a->end);
}

static void read_symbols(struct program *program)
{
	size_t kept = 0;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(program->elf, section));) {
		GElf_Shdr header;
		GElf_Sym symbol;

		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
			continue;
		for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++)
			add_symbol(program, &symbol,
				   elf_strptr(program->elf, header.sh_link, symbol.st_name));
	}
	array_sort(&program->regions, compare_functions);
	array_sort(&program->functions, compare_functions);
	array_for_each(function, &program->functions)
		if (!kept || program->functions.items[kept - 1].start != function->start)
			program->functions.items[kept++] = *function;
	program->functions.count = kept;
}

void program_open(struct program *program, const char *path)
{
	int file = open(path, O_RDONLY);
	GElf_Ehdr header;

	elf_version(EV_CURRENT);
	*program = (struct program){.elf = elf_begin(file, ELF_C_READ_MMAP, NULL)};
	if (!gelf_getehdr(program->elf, &header))
		errx(2, "%s: %s", path, elf_errmsg(-1));
	close(file);
	program->arch = header.e_machine == EM_ARM ? &arch_arm : &arch_aarch64;
	program->entry = header.e_entry;
	read_segments(program, &header);
	read_symbols(program);
	program->eh_frame = dwarf_getcfi_elf(program->elf);
	program->dwarf = dwarf_begin_elf(program->elf, DWARF_C_READ, NULL);
	program->debug_frame = dwarf_getcfi(program->dwarf);
}

void program_close(struct program *program)
{
	array_free(&program->functions);
	array_free(&program->regions);
	dwarf_cfi_end(program->eh_frame);
	dwarf_end(program->dwarf);
	elf_end(program->elf);
}

enum code_mode program_mode(const struct program *program, uint64_t address)
{
	size_t started =
		COUNT_BEFORE(i, program->regions.count, program->regions.items[i].start <= address);

	return started ? program->regions.items[started - 1].mode : MODE_DATA;
}

/* Compilers say nothing of a register that they leave alone, which libdw calls undefined. */
static struct saved_value read_register(Dwarf_Frame *frame, unsigned number)
{
	Dwarf_Op room[3], *operations;
	size_t count;

	if (dwarf_frame_register(frame, (int)number, room, &operations, &count))
		return value_unknown();
	if (!count)
		return value_sum(number, 0);
	if (operations[0].atom != DW_OP_call_frame_cfa || count > 2)
		return value_unknown();
	return (struct saved_value){.kind = SAVED_AT_CFA,
				    .offset = count == 2 ? (int32_t)operations[1].number : 0};
}

bool program_cfi_rule(const struct program *program, uint64_t pc, struct frame_rule *rule)
{
	AUTO_FREE Dwarf_Frame *frame = NULL;
	Dwarf_Op *operations;
	size_t count;

	if (dwarf_cfi_addrframe(program->eh_frame, pc, &frame) &&
	    dwarf_cfi_addrframe(program->debug_frame, pc, &frame))
		return false;
	if (dwarf_frame_cfa(frame, &operations, &count) || count != 1 ||
	    operations[0].atom != DW_OP_bregx)
		return false;
	*rule = (struct frame_rule){
		.cfa = value_sum(operations[0].number, (int32_t)operations[0].number2),
		.return_address = read_register(frame, program->arch->lr),
	};
	for (unsigned number = 0; number < REGISTER_COUNT; number++)
		if (bit(program->arch->preserved, number))
			rule->registers[number] = read_register(frame, number);
	return rule->return_address.kind != SAVED_UNKNOWN;
}
