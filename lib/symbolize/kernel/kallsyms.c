/*
 * The kernel's own symbols come first and in order, so reading can stop just past an address.
 * Those of modules follow in any order. No symbol has a size: each reaches to the next.
 */
#include "kallsyms.h"

#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/text.h"
#include "lib/symbolize/lines.h"
#include "model/address_sort.h"

/* BPF programs and trampolines lie scattered, so the next symbol says nothing of their ends. */
#define LONGEST_SCATTERED_FUNCTION 4096

/* `_text` is among the first symbols of code, and hidden addresses show as 0 from the start. */
#define LOAD_ADDRESS_LINES 4096

struct kallsyms_entry {
	uint64_t address;
	const char *name; /* NULL where code ends */
};

struct entries {
	struct kallsyms_entry *items;
	size_t count, capacity;
};

struct kallsyms {
	int fd; /* -1 once it is read to the end */
	struct line_reader lines;
	struct entries core, loaded;
	bool core_is_unsorted;
	uint64_t text, stext;
	size_t line_count;
	struct arena names;
};

struct kallsyms *kallsyms_create(int fd)
{
	struct kallsyms *kallsyms = NEW(struct kallsyms);

	kallsyms->fd = fd;
	return kallsyms;
}

/* Lower for the name that a programmer would use; highest for the starts of sections. */
static size_t oddity_of(const char *name)
{
	if (!name)
		return SIZE_MAX;
	if (name[0] == '_' && (text_ends_with(name, "text") || text_ends_with(name, "text_start")))
		return SIZE_MAX - 1;
	return strspn(name, "_");
}

static const char *keep(struct kallsyms *kallsyms, const char *name, size_t length)
{
	return name ? arena_string(&kallsyms->names, name, length) : NULL;
}

static void add_core(struct kallsyms *kallsyms, uint64_t address, const char *name, size_t length)
{
	struct kallsyms_entry *last = kallsyms->core.count ? array_last(&kallsyms->core) : NULL;

	if (last && last->address == address) {
		if (oddity_of(name) < oddity_of(last->name))
			last->name = keep(kallsyms, name, length);
	} else if (name || (last && last->name)) {
		kallsyms->core_is_unsorted |= last && last->address > address;
		array_push(&kallsyms->core,
			   (struct kallsyms_entry){address, keep(kallsyms, name, length)});
	}
}

/* The module's name is kept right behind the symbol's. */
static const char *module_of(const struct kallsyms_entry *entry)
{
	return entry->name + strlen(entry->name) + 1;
}

/* The end of a section, or the padding before an x86 function, in which thunks can run. */
static bool is_end_of_code(const char *name)
{
	return text_starts_with(name, "__pfx_") || text_ends_with(name, "_text_end") ||
	       !strcmp(name, "_etext") || !strcmp(name, "_einittext");
}

static void note_start(struct kallsyms *kallsyms, uint64_t address, const char *name)
{
	if (!strcmp(name, "_text"))
		kallsyms->text = address;
	if (!strcmp(name, "_stext"))
		kallsyms->stext = address;
}

static void add_line(struct kallsyms *kallsyms, char *line)
{
	uint64_t address;

	if (!line_take_hex(&line, &address) || !address || !line[0] || line[1] != ' ' || !line[2])
		return;

	char type = line[0], *name = line + 2;
	bool is_code = type == 't' || type == 'T' || type == 'w' || type == 'W';

	if (name[0] == '$') /* a mapping symbol */
		return;

	size_t length = strlen(name);
	char *tab = name[length - 1] == ']' ? strchr(name, '\t') : NULL;

	if (tab)
		*tab = '\0';
	is_code &= name[0] != '_' || !is_end_of_code(name);
	if (tab) {
		array_push(&kallsyms->loaded,
			   (struct kallsyms_entry){address,
						   keep(kallsyms, is_code ? name : NULL, length)});
		return;
	}
	if (name[0] == '_' && name[1] != '_')
		note_start(kallsyms, address, name);
	add_core(kallsyms, address, is_code ? name : NULL, length);
}

/* Of entries at one address the best comes last, where a look-up finds it. */
static int compare_entries(const void *left, const void *right)
{
	const struct kallsyms_entry *a = left, *b = right;

	if (a->address != b->address)
		return COMPARE(a->address, b->address);

	int order = COMPARE(oddity_of(b->name), oddity_of(a->name));

	return order ? order : text_compare(b->name, a->name);
}

static void sort_entries(struct entries *entries)
{
	address_sort(entries->items, entries->count, sizeof(struct kallsyms_entry),
		     compare_entries);
}

/* False at the end. */
static bool read_line(struct kallsyms *kallsyms)
{
	if (kallsyms->fd < 0)
		return false;

	char *line = line_reader_next(&kallsyms->lines, kallsyms->fd);

	if (line) {
		kallsyms->line_count++;
		add_line(kallsyms, line);
		return true;
	}
	close(kallsyms->fd);
	kallsyms->fd = -1;
	sort_entries(&kallsyms->loaded);
	if (kallsyms->core_is_unsorted)
		sort_entries(&kallsyms->core);
	return false;
}

uint64_t kallsyms_load_address(struct kallsyms *kallsyms)
{
	while (!kallsyms->text && kallsyms->line_count < LOAD_ADDRESS_LINES && read_line(kallsyms))
		;
	return kallsyms->text ? kallsyms->text : kallsyms->stext;
}

bool kallsyms_starts_at_stext(struct kallsyms *kallsyms)
{
	return kallsyms_load_address(kallsyms) && !kallsyms->text;
}

/* The last entry at or before the address, if it is code; `end` gets the next one's start. */
static const struct kallsyms_entry *find_entry(const struct entries *entries, uint64_t address,
					       uint64_t *end)
{
	size_t next = COUNT_BEFORE(i, entries->count, entries->items[i].address <= address);

	if (!next || !entries->items[next - 1].name)
		return NULL;
	*end = next == entries->count ? UINT64_MAX : entries->items[next].address;
	return &entries->items[next - 1];
}

static bool has_read_past(const struct kallsyms *kallsyms, uint64_t address)
{
	return kallsyms->core.count && !kallsyms->core_is_unsorted &&
	       array_last(&kallsyms->core)->address > address;
}

static const struct kallsyms_entry *find_in_core(struct kallsyms *kallsyms, uint64_t address,
						 uint64_t *end)
{
	while (!has_read_past(kallsyms, address) && read_line(kallsyms))
		;

	const struct kallsyms_entry *entry = find_entry(&kallsyms->core, address, end);

	return entry && *end != UINT64_MAX ? entry : NULL;
}

static const struct kallsyms_entry *find_in_loaded(struct kallsyms *kallsyms, uint64_t address,
						   const char *module, uint64_t *end)
{
	while (read_line(kallsyms))
		;

	const struct kallsyms_entry *entry = find_entry(&kallsyms->loaded, address, end);

	if (!entry || (module && strcmp(module, module_of(entry)) != 0))
		return NULL;
	if (!module)
		*end = entry->address + MIN(*end - entry->address, LONGEST_SCATTERED_FUNCTION);
	return address < *end ? entry : NULL;
}

bool kallsyms_find(struct kallsyms *kallsyms, uint64_t runtime_addr, const char *module,
		   struct symbol *found)
{
	uint64_t end = 0;
	const struct kallsyms_entry *entry =
		module ? NULL : find_in_core(kallsyms, runtime_addr, &end);
	bool is_scattered = !entry && !module;

	if (!entry)
		entry = find_in_loaded(kallsyms, runtime_addr, module, &end);
	if (entry)
		*found = (struct symbol){.address = entry->address,
					 .size = end - entry->address,
					 .name = entry->name,
					 .size_is_guess = is_scattered};
	return entry;
}

void kallsyms_destroy(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	if (kallsyms->fd >= 0)
		close(kallsyms->fd);
	line_reader_free(&kallsyms->lines);
	array_free(&kallsyms->core);
	array_free(&kallsyms->loaded);
	arena_free(&kallsyms->names);
	free(kallsyms);
}
