/* Reads the ELF symbol tables of an object's files, and gives each address one name and extent. */
#include "base/compress.h"
#include "base/text.h"
#include "lib/object/state.h"
#include "model/address_sort.h"

#define HIDDEN_VERSION 0x8000

struct elf_symbol_table {
	Elf_Data *symbols, *versions;
	struct cursor strings;
};

/* A symbol, with its name still in the file. */
struct candidate {
	uint64_t address, size;
	const char *name;
	uint32_t length;
	uint16_t oddity; /* of aliases, the least odd is shown */
	uint8_t mode;	 /* enum code_mode */
	bool is_label;	 /* not declared as a function */
};

struct reader {
	struct object *object;
	bool wants_variables;
	ARRAY(struct candidate) candidates;
};

static bool open_table(const struct elf_file *file, uint32_t type, struct elf_symbol_table *table)
{
	const struct section *section = file ? elf_file_section_of_type(file, type) : NULL;

	if (!section)
		return false;
	*table = (struct elf_symbol_table){
		.symbols = elf_file_table(file, section, ELF_T_SYM),
		.strings = elf_file_section_cursor(file, elf_file_linked(file, section)),
	};
	if (type == SHT_DYNSYM)
		table->versions = elf_file_table(
			file, elf_file_section_of_type(file, SHT_GNU_versym), ELF_T_HALF);
	return table->symbols;
}

static const char *name_of(const struct elf_symbol_table *table, const GElf_Sym *symbol)
{
	struct cursor strings = table->strings;

	cursor_take(&strings, symbol->st_name);
	return cursor_string(&strings);
}

/* `free` has the alias `cfree@GLIBC_2.2.5`, which no new program can link to. */
static bool is_old_version(const struct elf_symbol_table *table, int index, const char *suffix)
{
	GElf_Versym version;

	if (gelf_getversym(table->versions, index, &version))
		return version & HIDDEN_VERSION;
	return suffix[0] == '@' && suffix[1] != '@';
}

/* Prefers `write` to `__write`, and that to `__GI___libc_write`. */
static uint16_t oddity_of(const GElf_Sym *symbol, const char *name, bool is_old)
{
	unsigned binding = GELF_ST_BIND(symbol->st_info);
	size_t underscores = strspn(name, "_");

	return (uint16_t)((GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE) << 7 |
			  (binding == STB_LOCAL) << 6 | MIN(underscores, 3) << 4 | is_old << 3 |
			  (strchr(name, '.') && !strchr(name, '@')) << 2 | (binding == STB_WEAK));
}

static void add_mapping_symbol(struct object *object, const char *name, uint64_t address)
{
	enum code_mode mode = name[1] == 'a' ? MODE_ARM : name[1] == 't' ? MODE_THUMB : MODE_DATA;

	if (object->file->arch == ARCH_ARM)
		array_push(&object->modes, (struct mapping_symbol){address, mode});
}

static bool is_mapping_symbol(const char *name)
{
	return name[0] == '$' && name[1] && strchr("atdx", name[1]) && (!name[2] || name[2] == '.');
}

static bool is_wanted(const struct reader *reader, const GElf_Sym *symbol)
{
	unsigned type = GELF_ST_TYPE(symbol->st_info);

	if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS)
		return false;
	if (reader->wants_variables)
		return type == STT_OBJECT && symbol->st_size;
	return (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) &&
	       elf_file_code_range(reader->object->file, symbol->st_value);
}

static void consider(struct reader *reader, const struct elf_symbol_table *table, int index,
		     const GElf_Sym *symbol)
{
	const char *name = name_of(table, symbol);

	if (!name || !*name || (name[0] == '.' && name[1] == 'L'))
		return;
	if (is_mapping_symbol(name)) {
		if (!reader->wants_variables)
			add_mapping_symbol(reader->object, name, symbol->st_value);
		return;
	}

	size_t length = (size_t)(strchrnul(name + 1, '@') - name);
	struct candidate candidate = {
		.address = symbol->st_value,
		.size = symbol->st_size,
		.name = name,
		.length = (uint32_t)length,
		.oddity = oddity_of(symbol, name, is_old_version(table, index, name + length)),
		.is_label = GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE,
	};

	if (reader->object->file->arch == ARCH_ARM && !reader->wants_variables) {
		if (!candidate.is_label)
			candidate.mode = candidate.address & 1 ? MODE_THUMB : MODE_ARM;
		candidate.address &= ~UINT64_C(1);
	}
	reader->object->has_static_names |= symbol->st_info == GELF_ST_INFO(STB_LOCAL, STT_FUNC);
	array_push(&reader->candidates, candidate);
}

/* Elsewhere a value is an offset, which can look like an address: clang puts $d in debug sections.
 */
static bool is_loaded(const struct elf_file *file, const GElf_Sym *symbol)
{
	return symbol->st_shndx >= MIN(file->sections.count, SHN_LORESERVE) ||
	       (file->sections.items[symbol->st_shndx].header.sh_flags & SHF_ALLOC);
}

static void read_table(struct reader *reader, const struct elf_file *file, uint32_t type)
{
	struct elf_symbol_table table;
	GElf_Sym symbol;

	if (!open_table(file, type, &table))
		return;
	for (int i = 1; gelf_getsym(table.symbols, i, &symbol); i++)
		if (is_loaded(file, &symbol) && is_wanted(reader, &symbol))
			consider(reader, &table, i, &symbol);
}

/* MiniDebugInfo: an xz-compressed ELF file with the symbols that are not exported. */
static struct error *open_embedded_symbols(const struct elf_file *file, struct elf_file **embedded)
{
	struct cursor bytes =
		elf_file_section_cursor(file, elf_file_section(file, ".gnu_debugdata"));
	AUTO_BUFFER struct buffer image = {0};

	if (bytes.failed)
		return NULL;
	TRY(decompress(COMPRESSION_XZ, bytes.at, bytes.left, LIMIT_INFLATED_SECTION, &image));
	return elf_file_open_image("its content", image.bytes, image.size, embedded);
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	if (a->address != b->address)
		return COMPARE(a->address, b->address);
	if (a->oddity != b->oddity)
		return COMPARE(a->oddity, b->oddity);
	if (a->length != b->length)
		return COMPARE(a->length, b->length);
	return memcmp(a->name, b->name, a->length);
}

/* A function of size 0 reaches at most to the next symbol. */
static uint64_t guess_size(const struct reader *reader, uint64_t address, uint64_t next)
{
	const struct code_range *code = elf_file_code_range(reader->object->file, address);

	return code ? MIN(next, code->end) - address : 0;
}

enum code_mode object_mapped_mode(const struct object *object, uint64_t elf_vaddr)
{
	const struct code_range *code = elf_file_code_range(object->file, elf_vaddr);
	const struct mapping_symbol *marks = object->modes.items;
	size_t after = COUNT_BEFORE(i, object->modes.count, marks[i].address <= elf_vaddr);

	return code && after && marks[after - 1].address >= code->start ? marks[after - 1].mode
									: MODE_UNKNOWN;
}

static void add_symbol(struct reader *reader, const struct candidate *best, uint64_t size,
		       bool size_is_guess, struct symbols *found)
{
	enum code_mode mode =
		best->is_label ? object_mapped_mode(reader->object, best->address) : best->mode;

	if (mode == MODE_DATA)
		return;
	array_push(found,
		   (struct symbol){
			   .address = best->address,
			   .size = size,
			   .name = arena_string(&reader->object->names, best->name, best->length),
			   .tag = mode,
			   .is_thumb = mode == MODE_THUMB,
			   .size_is_guess = size_is_guess,
		   });
}

static void choose_symbols(struct reader *reader, struct symbols *found)
{
	const struct candidate *candidates = reader->candidates.items;
	size_t count = reader->candidates.count;
	uint64_t covered_until = 0;

	for (size_t first = 0, next = 0; first < count; first = next) {
		uint64_t address = candidates[first].address, size = 0;

		for (; next < count && candidates[next].address == address; next++)
			size = MAX(size, candidates[next].size);

		bool is_guess = !size;

		if (is_guess && address < covered_until)
			continue; /* a label inside a function */
		if (is_guess)
			size = guess_size(reader, address,
					  next < count ? candidates[next].address : UINT64_MAX);
		covered_until = MAX(covered_until, address + size);
		add_symbol(reader, &candidates[first], size, is_guess, found);
	}
}

static int compare_mapping_symbols(const void *left, const void *right)
{
	const struct mapping_symbol *a = left, *b = right;

	/* Where an empty run of data shares its address with code, the code comes last and wins. */
	return a->address != b->address ? COMPARE(a->address, b->address)
					: COMPARE(b->mode, a->mode);
}

static bool has_table(const struct elf_file *file)
{
	return file && elf_file_section_of_type(file, SHT_SYMTAB);
}

static void read_symbols(struct object *object, bool wants_variables, struct symbols *found)
{
	struct reader reader = {.object = object, .wants_variables = wants_variables};
	AUTO(elf_file) *embedded = NULL;

	if (!has_table(object->file) && !has_table(object->debug))
		object_note_problem(
			object, error_wrap(open_embedded_symbols(object->file, &embedded),
					   "%s has a damaged .gnu_debugdata", object->file->path));
	read_table(&reader, object->file, SHT_DYNSYM);
	read_table(&reader, object->file, SHT_SYMTAB);
	read_table(&reader, object->debug, SHT_SYMTAB);
	read_table(&reader, embedded, SHT_SYMTAB);
	address_sort(object->modes.items, object->modes.count, sizeof(struct mapping_symbol),
		     compare_mapping_symbols);
	address_sort(reader.candidates.items, reader.candidates.count, sizeof(struct candidate),
		     compare_candidates);
	array_reserve(found, reader.candidates.count);
	choose_symbols(&reader, found);
	array_free(&reader.candidates);
}

void symbols_read_functions(struct object *object, struct symbols *found)
{
	read_symbols(object, false, found);
}

void symbols_read_variables(struct object *object, struct symbols *found)
{
	read_symbols(object, true, found);
}

static bool find_value(const struct elf_file *file, const char *wanted, uint64_t *value)
{
	struct elf_symbol_table table;
	GElf_Sym symbol;

	if (!open_table(file, SHT_SYMTAB, &table))
		return false;
	for (int i = 1; gelf_getsym(table.symbols, i, &symbol); i++) {
		if (!text_compare(name_of(&table, &symbol), wanted)) {
			*value = symbol.st_value;
			return true;
		}
	}
	return false;
}

bool symbols_find_value(const struct object *object, const char *name, uint64_t *value)
{
	return find_value(object->file, name, value) || find_value(object->debug, name, value);
}

bool object_exports(const struct object *object, const char *name, uint64_t *elf_vaddr)
{
	struct elf_symbol_table table;
	GElf_Sym symbol;

	if (!open_table(object->file, SHT_DYNSYM, &table) || !table.strings.left ||
	    !memmem(table.strings.at, table.strings.left, name, strlen(name) + 1))
		return false;
	for (int i = 1; gelf_getsym(table.symbols, i, &symbol); i++) {
		if (symbol.st_shndx != SHN_UNDEF && !text_compare(name_of(&table, &symbol), name)) {
			*elf_vaddr = symbol.st_value;
			return true;
		}
	}
	return false;
}

bool object_has_symbol_table(const struct object *object)
{
	return has_table(object->file) || has_table(object->debug) ||
	       elf_file_section(object->file, ".gnu_debugdata");
}
