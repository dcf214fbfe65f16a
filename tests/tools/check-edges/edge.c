#include "edge.h"

#include <string.h>

#include "jumps.h"
#include "lib/object/state.h"

#define MAX_FUNCTIONS 64 /* that one call can reach by jumps */

struct reach {
	struct object *callee_object;
	uint64_t callee_address;
	struct map seen;
};

/* 0 if it exports no such function, and 1 for one that the loader picks by calling it. */
static uint64_t find_export(const struct object *object, const char *name, size_t length)
{
	const struct elf_file *file = object->file;
	const struct section *table = elf_file_section_of_type(file, SHT_DYNSYM);
	Elf_Data *symbols = table ? elf_file_table(file, table, ELF_T_SYM) : NULL;
	uint64_t found = 0;
	GElf_Sym symbol;

	for (int i = 1; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		const char *own = elf_strptr(file->elf, table->header.sh_link, symbol.st_name);

		if (!own || symbol.st_shndx == SHN_UNDEF || strlen(own) != length ||
		    memcmp(own, name, length) != 0)
			continue;
		/* Of two versions, either may be meant. */
		if (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC ||
		    (found && found != symbol.st_value))
			return 1;
		found = symbol.st_value;
	}
	return file->arch == ARCH_ARM ? found & ~UINT64_C(1) : found;
}

static enum edge_verdict follow(struct reach *reach, struct object *object, uint64_t target);

/* The stub may also lead to the loader, or to a function of a third module that jumps on. */
static enum edge_verdict follow_stub(struct reach *reach, struct object *object,
				     const struct symbol *stub)
{
	uint64_t target = find_export(reach->callee_object, stub->name, strcspn(stub->name, "@"));

	/* longjmp() ends by returning from setjmp() again. */
	if (target <= 1 || strstr(stub->name, "setjmp") ||
	    (object == reach->callee_object && plt_holds(object->file, reach->callee_address)))
		return EDGE_UNDECIDED;

	enum edge_verdict verdict = follow(reach, reach->callee_object, target);

	return verdict == EDGE_FALSE && strstr(object_path(reach->callee_object), "/ld-")
		       ? EDGE_UNDECIDED
		       : verdict;
}

static enum edge_verdict follow(struct reach *reach, struct object *object, uint64_t target)
{
	const struct symbol *function = object_find_function(object, target);

	if (!function || reach->seen.count == MAX_FUNCTIONS)
		return EDGE_UNDECIDED;
	if (object == reach->callee_object &&
	    reach->callee_address - function->address < function->size)
		return EDGE_PROVED;
	if (map_get(&reach->seen, (uintptr_t)function))
		return EDGE_FALSE;
	map_set(&reach->seen, (uintptr_t)function, true);
	if (plt_holds(object->file, target))
		return follow_stub(reach, object, function);

	struct jumps jumps = jumps_out_of(object, function);
	enum edge_verdict best = jumps.has_indirect ? EDGE_UNDECIDED : EDGE_FALSE;

	for (size_t i = 0; i < jumps.targets.count && best != EDGE_PROVED; i++) {
		enum edge_verdict verdict = follow(reach, object, jumps.targets.items[i]);

		best = MIN(best, verdict);
	}
	array_free(&jumps.targets);
	return best;
}

enum edge_verdict edge_judge(struct object_store *store, const struct location *caller,
			     const struct location *callee)
{
	struct object *object = object_store_get(store, caller->module);
	struct reach reach = {.callee_object = object_store_get(store, callee->module),
			      .callee_address = location_lookup_address(callee)};
	struct code_site site = {.pc = caller->address, .is_return = true};

	if (!object || !reach.callee_object || !object_code(object, site.pc - 1, &site.code))
		return EDGE_UNDECIDED;

	const struct arch *arch = arch_get(object_arch(object));
	const struct symbol *own = object_find_function(reach.callee_object, reach.callee_address);

	site.mode = object_code_mode(object, site.pc - 1);
	if (!own || (arch->id == ARCH_ARM && site.mode == MODE_UNKNOWN))
		return EDGE_UNDECIDED;

	uint64_t target = arch->direct_callee(&site);

	if (!target)
		return arch->follows_call(&site) ? EDGE_UNDECIDED : EDGE_FALSE;

	enum edge_verdict verdict = follow(&reach, object, target);

	map_free(&reach.seen, NULL);
	return verdict;
}
