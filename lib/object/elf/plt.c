/* Names PLT stubs: a stub jumps through a GOT slot, and the slot's relocation names the target. */
#include "arch/arch.h"
#include "base/hash.h"
#include "base/text.h"
#include "lib/object/state.h"
#include "relocations.h"

#define STUB_ALIGNMENT 4

struct stub_reader {
	struct object *object;
	const struct elf_file *file;
	struct symbols *found;
	struct map by_slot; /* to an index in `found`, plus one */
};

static bool is_plt(const struct section *section)
{
	return (section->header.sh_flags & SHF_EXECINSTR) &&
	       (text_starts_with(section->name, ".plt") || !strcmp(section->name, ".iplt"));
}

bool plt_holds(const struct elf_file *file, uint64_t elf_vaddr)
{
	array_for_each(section, &file->sections)
		if (elf_vaddr - section->header.sh_addr < section->header.sh_size &&
		    is_plt(section))
			return true;
	return false;
}

/* What calls the loader, or is not understood, goes by the name of its section. */
static void add_rest(struct stub_reader *reader, const struct section *section, uint64_t start,
		     uint64_t end)
{
	enum code_mode mode = reader->file->arch == ARCH_ARM ? MODE_ARM : MODE_UNKNOWN;

	if (start < end)
		array_push(reader->found, (struct symbol){.address = start,
							  .size = end - start,
							  .name = section->name,
							  .tag = mode});
}

static void find_stubs(struct stub_reader *reader, const struct section *section)
{
	const struct arch *arch = arch_get(reader->file->arch);
	uint64_t start = section->header.sh_addr, rest = start;
	uint64_t end = start + elf_file_section_cursor(reader->file, section).left;
	struct code code;

	if (!arch || !arch->read_plt_stub || !object_code(reader->object, start, &code))
		end = start;
	for (uint64_t at = start; at < end;) {
		unsigned size;
		uint64_t slot;

		if (!arch->read_plt_stub(&code, at, &size, &slot) || !size) {
			at += MIN(STUB_ALIGNMENT, end - at);
			continue;
		}
		size = (unsigned)MIN(size, end - at);
		add_rest(reader, section, rest, at);
		add_rest(reader, section, at, at + size);
		map_set(&reader->by_slot, slot, reader->found->count);
		rest = at += size;
	}
	add_rest(reader, section, rest, start + section->header.sh_size);
}

static const char *imported_name(const struct elf_file *file, const struct section *table,
				 Elf_Data *symbols, uint64_t index)
{
	GElf_Sym symbol;

	if (!table || index > INT_MAX || !gelf_getsym(symbols, (int)index, &symbol))
		return NULL;

	struct cursor strings = elf_file_section_cursor(file, elf_file_linked(file, table));

	cursor_take(&strings, symbol.st_name);
	return cursor_string(&strings);
}

/* An IFUNC's relocation has no symbol, but its resolver has the function's name. */
static const char *resolver_name(struct object *object, const struct relocation *relocation)
{
	uint64_t thumb_bit = object->file->arch == ARCH_ARM;
	uint64_t address = relocation->addend & ~thumb_bit;
	const struct symbol *resolver = symbol_table_find(object_named_functions(object), address);

	return resolver && resolver->address == address ? resolver->name : NULL;
}

static void name_stubs(struct stub_reader *reader, const struct section *section)
{
	const struct section *table = elf_file_section_of_type(reader->file, SHT_DYNSYM);
	struct relocations relocations = relocations_of(reader->file, section);
	Elf_Data *symbols =
		relocations.entries ? elf_file_table(reader->file, table, ELF_T_SYM) : NULL;
	/* Position-independent i386 stubs know their slots only relative to this. */
	uint64_t got = reader->file->arch == ARCH_X86
			       ? elf_file_dynamic_value(reader->file, DT_PLTGOT)
			       : 0;

	for (struct relocation relocation; relocations_next(&relocations, &relocation);) {
		uint64_t stub = map_get(&reader->by_slot, relocation.slot);

		if (!stub && got)
			stub = map_get(&reader->by_slot, (uint32_t)(relocation.slot - got));
		if (!stub)
			continue;

		const char *name = relocation.symbol ? imported_name(reader->file, table, symbols,
								     relocation.symbol)
						     : resolver_name(reader->object, &relocation);

		if (name && *name)
			reader->found->items[stub - 1].name =
				arena_printf(&reader->object->names, "%s@plt", name);
	}
}

void plt_read_stubs(struct object *object, struct symbols *found)
{
	struct stub_reader reader = {.object = object, .file = object->file, .found = found};

	array_for_each(section, &object->file->sections)
		if (is_plt(section))
			find_stubs(&reader, section);
	array_for_each(section, &object->file->sections)
		name_stubs(&reader, section);
	map_free(&reader.by_slot, NULL);
}
