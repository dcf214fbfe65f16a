/* Source lines and inlined frames. A unit's tables are read when an address first falls in it. */
#include <elfutils/libdwfl.h>
#include <unistd.h>

#include "attributes.h"
#include "base/hash.h"
#include "base/text.h"
#include "discarded_lines.h"
#include "inline_tree.h"
#include "lib/object/elf/library_memory.h"
#include "lib/object/go/go_code.h"
#include "lib/object/state.h"
#include "line_header.h"
#include "object/source_sums.h"
#include "source_entries.h"

#define FIRST_LIBDW_WITH_PACKAGES "0.191"

/* Location lists, macros and name indexes are a third of the DWARF or more, and of no use here. */
static const char *const needed_sections[] = {
	"info", "abbrev",   "str",    "str_offsets", "addr",
	"line", "line_str", "ranges", "rnglists",    NULL,
};

struct unit {
	Dwarf_Die die;
	bool is_skeleton; /* its inlined calls are in a .dwo file */
	struct inline_tree inlines;
};

struct debug_info {
	struct dwarf_handle main, supplement;
	ARRAY(struct unit) units;
	struct source_entries entries;
	struct symbol_table *ranges; /* see unit_tag() */
	struct map full_paths;	     /* by the address of libdw's relative one */
};

/* Of units that claim the same code, the first is the one whose copy the linker kept. */
static uint32_t unit_tag(size_t index)
{
	return UINT32_MAX - (uint32_t)index;
}

/* clang writes no .debug_aranges, so the ranges come from the units themselves. */
static void index_units(struct debug_info *info, const struct elf_file *file)
{
	WATCH_LIBRARY_MEMORY();
	struct symbols ranges = {0};
	Dwarf_CU *next = NULL;
	Dwarf_Die die;
	uint8_t type;

	while (info->main.dwarf &&
	       !dwarf_get_units(info->main.dwarf, next, &next, NULL, &type, &die, NULL)) {
		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;
		die_read_ranges(&die, file, unit_tag(info->units.count), &ranges);
		array_push(&info->units,
			   (struct unit){.die = die, .is_skeleton = type == DW_UT_skeleton});
	}
	info->ranges = symbol_table_create(ranges.items, ranges.count);
}

static void note_lack(struct object *object, struct error *error)
{
	object->lacks_file |= !object->problem;
	object_note_problem(object, error);
}

static struct error *open_dwarf(struct object *object, struct elf_file *file)
{
	struct debug_info *info = object->debug_info;
	struct debug_link link;

	if (object->supplement)
		object_note_problem(
			object, error_wrap(dwarf_handle_open(object->supplement, needed_sections,
							     &info->supplement),
					   "%s has damaged DWARF", object->supplement->path));
	if (info->supplement.dwarf) {
		TRY(dwarf_handle_open(file, needed_sections, &info->main));
		dwarf_setalt(info->main.dwarf, info->supplement.dwarf);
		return NULL;
	}
	if (elf_file_supplement_link(file, &link))
		note_lack(object,
			  error_new("%s needs %s, which was not found; put it below a --debug-dir",
				    file->path, link.name));
	/* libdw would open whatever such a link names, unchecked, so it must not see one. */
	if (elf_file_section(file, ".gnu_debugaltlink"))
		return dwarf_handle_open_sections(file, needed_sections, &info->main);
	return dwarf_handle_open(file, needed_sections, &info->main);
}

static struct unit *find_unit(struct object *object, uint64_t elf_vaddr)
{
	if (!object->debug_info) {
		struct elf_file *file = object_dwarf_file(object);

		object->debug_info = NEW(struct debug_info);
		object->debug_info->entries =
			(struct source_entries){.handle = &object->debug_info->main, .file = file};
		if (file && !object_has_changed(object))
			object_note_problem(object, error_wrap(open_dwarf(object, file),
							       "%s has damaged DWARF", file->path));
		index_units(object->debug_info, file);
	}

	const struct symbol *range = symbol_table_find(object->debug_info->ranges, elf_vaddr);

	return range ? &object->debug_info->units.items[unit_tag(range->tag)] : NULL;
}

static bool is_special_file(const char *folder, const char *subfolder, const char *name)
{
	AUTO_FREE char *path = name[0] == '/' ? must_strdup(name)
			       : subfolder[0] == '/'
				       ? must_asprintf("%s/%s", subfolder, name)
				       : must_asprintf("%s/%s/%s", folder, subfolder, name);
	struct stat status;

	return !stat(path, &status) && !S_ISREG(status.st_mode);
}

static struct error *explain_unread_package(const char *package, const char *name)
{
	const char *version = dwfl_version(NULL);

	if (strverscmp(version, FIRST_LIBDW_WITH_PACKAGES) < 0)
		return error_new("the inlined frames are in %s, which libdw %s cannot read; run "
				 "armprof with libdw " FIRST_LIBDW_WITH_PACKAGES
				 " or later, or keep the .dwo files",
				 package, version);
	return error_new("%s gave no inlined frames for %s; it must be of this build, and the "
			 "program's own DWARF not compressed",
			 package, name);
}

/* libdw opens the .dwo file itself, so a FIFO or a device in its place must be caught first. */
static bool find_split_unit(struct object *object, struct unit *unit, Dwarf_Die *split)
{
	const char *name = die_string(&unit->die, DW_AT_dwo_name);
	const char *compile_dir = die_string(&unit->die, DW_AT_comp_dir);
	AUTO_FREE char *folder = elf_file_folder(object_dwarf_file(object));
	AUTO_FREE char *real = realpath(object_dwarf_file(object)->path, NULL);
	AUTO_FREE char *package = must_asprintf("%s.dwp", real ?: object_dwarf_file(object)->path);

	name = name ? name : die_string(&unit->die, DW_AT_GNU_dwo_name);
	if (!name)
		return false;
	if (!is_special_file("", "", package) && !is_special_file(folder, ".", name) &&
	    !is_special_file(folder, compile_dir ? compile_dir : ".", name) &&
	    !dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, split, NULL, NULL, NULL) && split->cu) {
		dwarf_handle_adopt(&object->debug_info->main, dwarf_cu_getdwarf(split->cu));
		return true;
	}
	note_lack(object, access(package, F_OK)
				  ? error_new("%s needs %s for its inlined frames, which was not "
					      "found; put it back where the compiler left it",
					      object->file->path, name)
				  : explain_unread_package(package, name));
	return false;
}

/* What must come before the unit's first look-up. */
static void prepare_unit(struct object *object, struct unit *unit)
{
	Dwarf_Die split;
	bool is_split = unit->is_skeleton && find_split_unit(object, unit, &split);

	inline_tree_read(&unit->inlines, is_split ? &split : &unit->die, object->file);
	discarded_lines_move(&object->debug_info->main, object_dwarf_file(object),
			     die_number(&unit->die, DW_AT_stmt_list, UINT64_MAX));
}

static const char *full_path(struct object *object, struct unit *unit, const char *path)
{
	struct map *known = &object->debug_info->full_paths;

	if (!path || path[0] == '/')
		return path;

	const char *full = map_get_pointer(known, (uintptr_t)path);

	if (full)
		return full;

	const char *folder = die_string(&unit->die, DW_AT_comp_dir);

	/* libdw has already put the folder before a file that lies directly in it. */
	if (!folder || !*folder || (text_starts_with(path, folder) && path[strlen(folder)] == '/'))
		full = path;
	else
		full = arena_printf(&object->names, "%s/%s", folder, path);
	map_set_pointer(known, (uintptr_t)path, full);
	return full;
}

static struct object_frame place_of_address(struct object *object, struct unit *unit,
					    uint64_t elf_vaddr)
{
	Dwarf_Line *row = dwarf_getsrc_die(&unit->die, elf_vaddr);
	int line;

	if (!row || dwarf_lineno(row, &line))
		return (struct object_frame){0};
	return (struct object_frame){
		.file = full_path(object, unit, dwarf_linesrc(row, NULL, NULL)),
		.line = (uint32_t)line,
	};
}

static struct object_frame place_of_call(struct object *object, struct unit *unit, Dwarf_Die *call)
{
	uint64_t index = die_number(call, DW_AT_call_file, UINT64_MAX);
	Dwarf_Files *files;
	size_t count;

	if (dwarf_getsrcfiles(&unit->die, &files, &count) || index >= count)
		return (struct object_frame){0};
	return (struct object_frame){
		.file = full_path(object, unit, dwarf_filesrc(files, (size_t)index, NULL, NULL)),
		.line = (uint32_t)die_number(call, DW_AT_call_line, 0),
	};
}

void object_find_frames(struct object *object, uint64_t elf_vaddr, bool lines,
			struct object_frames *frames)
{
	frames->count = 0;
	if (go_code_find_frames(object, elf_vaddr, lines, frames))
		return;

	WATCH_LIBRARY_MEMORY();
	struct unit *unit = find_unit(object, elf_vaddr);
	struct object_frame frame = {0};

	if (!unit) {
		array_push(frames, frame);
		return;
	}

	struct inline_tree *tree = &unit->inlines;

	if (!tree->ranges)
		prepare_unit(object, unit);
	if (lines)
		frame = place_of_address(object, unit, elf_vaddr);
	for (uint32_t call = inline_tree_find(tree, elf_vaddr); call;
	     call = tree->calls.items[call].outer) {
		struct inlined_call *inlined = &tree->calls.items[call];
		Dwarf_Die *die = &inlined->die;

		inlined->entry =
			inlined->entry ?: source_entries_find(&object->debug_info->entries, *die);
		frame.entry = inlined->entry;
		if (inlined->is_function)
			break;
		frame.function = source_entry_name(frame.entry);
		array_push(frames, frame);
		frame = lines ? place_of_call(object, unit, die) : (struct object_frame){0};
	}
	array_push(frames, frame);
	if (tree->is_cut && !object->problem)
		note_lack(object, error_new("%s nests inlined calls over %d deep, and the deeper "
					    "ones are left out; build it with less inlining",
					    object->file->path, LIMIT_DWARF_DEPTH));
}

static struct cursor sums_at(struct object *object, uint64_t elf_vaddr)
{
	WATCH_LIBRARY_MEMORY();
	struct unit *unit = find_unit(object, elf_vaddr);

	return unit ? line_header_sums(&object->debug_info->main, object_dwarf_file(object),
				       die_number(&unit->die, DW_AT_stmt_list, UINT64_MAX))
		    : (struct cursor){0};
}

static bool holds_sum(struct cursor sums, const uint8_t *sum)
{
	return sums.left && memmem(sums.at, sums.left, sum, SOURCE_SUM_SIZE);
}

/* An assembler writes zeroes for a file whose sum it was not told. */
bool object_has_source_sums(struct object *object, uint64_t elf_vaddr)
{
	struct cursor sums = sums_at(object, elf_vaddr);

	return sums.left && !holds_sum(sums, (const uint8_t[SOURCE_SUM_SIZE]){0});
}

bool object_lists_source_sum(struct object *object, uint64_t elf_vaddr, const uint8_t *sum)
{
	return holds_sum(sums_at(object, elf_vaddr), sum);
}

void debug_info_destroy(struct debug_info *info)
{
	if (!info)
		return;
	array_for_each(unit, &info->units)
		inline_tree_free(&unit->inlines);
	array_free(&info->units);
	symbol_table_destroy(info->ranges);
	source_entries_free(&info->entries);
	map_free(&info->full_paths, NULL);
	dwarf_handle_close(&info->main);
	dwarf_handle_close(&info->supplement);
	free(info);
}
