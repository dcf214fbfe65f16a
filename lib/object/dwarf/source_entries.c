#include "source_entries.h"

#include "attributes.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/text.h"
#include "discarded_lines.h"
#include "lib/object/elf/library_memory.h"

#define LONGEST_ORIGIN_CHAIN 16
#define DEEPEST_SCOPE 64

struct source_entry {
	struct source_entries *entries;
	Dwarf_Die origin, declaration; /* the first and the last of a chain of origins */
	const char *mangled, *plain;
	bool is_external, has_identity;
	struct source_identity identity;
};

struct dies {
	Dwarf_Die *items;
	size_t count, capacity;
};

static bool follow(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute link;

	if (!dwarf_attr(die, attribute, &link))
		return false;
	/* libdw 0.188 looks for DWARF 5's form in the wrong file. GNU's is encoded the same. */
	if (link.form == DW_FORM_ref_sup4)
		link.form = DW_FORM_GNU_ref_alt;
	return dwarf_formref_die(&link, die);
}

/* Moves to the entry that this one is an instance or the definition of. */
static bool follow_origin(Dwarf_Die *die)
{
	return follow(die, DW_AT_abstract_origin) || follow(die, DW_AT_specification);
}

struct source_entry *source_entries_find(struct source_entries *entries, Dwarf_Die instance)
{
	Dwarf_Die die = instance;

	if (!follow(&die, DW_AT_abstract_origin))
		die = instance;

	struct source_entry *entry = map_get_pointer(&entries->by_origin, (uintptr_t)die.addr);
	int hops = 0;

	if (entry)
		return entry;
	entry = arena_alloc(&entries->arena, sizeof(*entry));
	*entry = (struct source_entry){.entries = entries, .origin = die};
	map_set_pointer(&entries->by_origin, (uintptr_t)die.addr, entry);
	do {
		entry->declaration = die;
		entry->mangled = entry->mangled ?: die_string(&die, DW_AT_linkage_name) ?: die_string(&die, DW_AT_MIPS_linkage_name);
		entry->plain = entry->plain ?: die_string(&die, DW_AT_name);
		entry->is_external |= dwarf_hasattr(&die, DW_AT_external);
	} while (++hops < LONGEST_ORIGIN_CHAIN && follow_origin(&die));
	return entry;
}

const char *source_entry_name(const struct source_entry *entry)
{
	return entry->mangled ?: entry->plain;
}

static const struct dies *members_of(struct source_entries *entries, Dwarf_Die *scope)
{
	struct dies *members = map_get_pointer(&entries->members, (uintptr_t)scope->addr);
	Dwarf_Die die;

	if (members)
		return members;
	members = NEW(struct dies);
	map_set_pointer(&entries->members, (uintptr_t)scope->addr, members);
	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die))
		if (dwarf_haschildren(&die) > 0 || dwarf_tag(&die) == DW_TAG_subprogram)
			array_push(members, die);
	return members;
}

/* The entries around one, the outermost first. DWARF has no links upwards. */
static void find_scopes(struct source_entries *entries, Dwarf_Die *die, struct dies *scopes)
{
	Dwarf_Die scope;

	if (!dwarf_diecu(die, &scope, NULL, NULL))
		return;
	while (scopes->count < DEEPEST_SCOPE) {
		const struct dies *members = members_of(entries, &scope);
		size_t before =
			COUNT_BEFORE(i, members->count, members->items[i].addr <= die->addr);

		if (!before || members->items[before - 1].addr == die->addr)
			return;
		scope = members->items[before - 1];
		array_push(scopes, scope);
	}
}

static bool is_type(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

static bool is_closure_type(Dwarf_Die *scope)
{
	const char *name = die_string(scope, DW_AT_name);

	return is_type(scope) && (!name || text_starts_with(name, "<lambda"));
}

static bool is_in_c(Dwarf_Die *die)
{
	Dwarf_Die unit;
	int language = dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;

	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11 || language == DW_LANG_Mips_Assembler;
}

static void put_scopes(struct source_entry *entry, struct buffer *name, unsigned depth)
{
	AUTO_ARRAY struct dies scopes = {0};

	if (depth < DEEPEST_SCOPE && !is_in_c(&entry->declaration))
		find_scopes(entry->entries, &entry->declaration, &scopes);
	array_for_each(scope, &scopes) {
		const char *own = die_string(scope, DW_AT_name);

		if (dwarf_tag(scope) == DW_TAG_subprogram) {
			/* A member's definition lies apart from its class. */
			struct source_entry *function = source_entries_find(entry->entries, *scope);

			name->size = 0;
			if (function->declaration.addr < entry->declaration.addr)
				put_scopes(function, name, depth + 1);
			own = function->plain;
		} else if (is_closure_type(scope)) {
			own = "{lambda}";
		}
		if (own)
			buffer_printf(name, "%s::", own);
	}
}

/* gcc gives no mangled name to what is static, is in an unnamed namespace or involves a lambda. */
const struct source_identity *source_entry_identity(struct source_entry *entry)
{
	struct source_identity *identity = &entry->identity;

	if (entry->has_identity)
		return identity;
	entry->has_identity = true;
	*identity =
		(struct source_identity){source_entry_name(entry), .is_local = !entry->is_external};
	if (entry->mangled || !entry->plain)
		return identity;

	WATCH_LIBRARY_MEMORY();
	AUTO_BUFFER struct buffer scopes = {0};

	put_scopes(entry, &scopes, 0);
	if (!scopes.size)
		return identity;
	identity->name =
		arena_printf(&entry->entries->arena, "%s%s", buffer_text(&scopes), entry->plain);
	identity->is_local = true;
	if (text_ends_with(buffer_text(&scopes), "{lambda}::"))
		identity->closure = entry->declaration.addr;
	return identity;
}

static const char *declaring_file(const struct source_entries *entries, Dwarf_Die *die)
{
	uint64_t index = die_number(die, DW_AT_decl_file, UINT64_MAX);
	Dwarf_Files *files;
	Dwarf_Die unit;
	size_t count;

	if (index == UINT64_MAX || !dwarf_diecu(die, &unit, NULL, NULL))
		return NULL;
	/* This can be the first look at a table that another unit shares. */
	if (dwarf_cu_getdwarf(die->cu) == entries->handle->dwarf &&
	    dwarf_tag(&unit) == DW_TAG_partial_unit)
		discarded_lines_move(entries->handle, entries->file,
				     die_number(&unit, DW_AT_stmt_list, UINT64_MAX));
	if (dwarf_getsrcfiles(&unit, &files, &count) || index >= count)
		return NULL;
	return dwarf_filesrc(files, (size_t)index, NULL, NULL);
}

static void complete_place(const struct source_entries *entries, Dwarf_Die *die,
			   struct source_place *place)
{
	place->file = place->file ?: declaring_file(entries, die);
	place->line = place->line ?: (uint32_t)die_number(die, DW_AT_decl_line, 0);
	place->column = place->column ?: (uint32_t)die_number(die, DW_AT_decl_column, 0);
}

struct source_place source_entry_place(struct source_entry *entry)
{
	WATCH_LIBRARY_MEMORY();
	AUTO_ARRAY struct dies scopes = {0};
	struct source_place place = {0};
	Dwarf_Die die = entry->origin;
	int hops = 0;

	do
		complete_place(entry->entries, &die, &place);
	while (++hops < LONGEST_ORIGIN_CHAIN && follow_origin(&die));
	/* gcc gives a lambda's place to its type alone. */
	if (!place.line)
		find_scopes(entry->entries, &entry->declaration, &scopes);
	if (scopes.count && is_closure_type(array_last(&scopes)))
		complete_place(entry->entries, array_last(&scopes), &place);
	return place;
}

static void destroy_members(void *members)
{
	free(((struct dies *)members)->items);
	free(members);
}

void source_entries_free(struct source_entries *entries)
{
	map_free(&entries->by_origin, NULL);
	map_free(&entries->members, destroy_members);
	arena_free(&entries->arena);
}
