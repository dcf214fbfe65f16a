/* Functions that have neither symbol nor unwind entry, found by following calls from known ones. */
#include "arch/arch.h"
#include "model/address_sort.h"
#include "state.h"

#define EXIDX_ENTRY_SIZE 8

struct start_finder {
	struct object *object;
	const struct elf_file *file;
	struct call_targets targets;
};

static void add_start(struct start_finder *finder, uint64_t elf_vaddr, uint64_t size,
		      enum code_mode mode)
{
	if (elf_file_code_range(finder->file, elf_vaddr))
		array_push(&finder->targets, (struct call_target){elf_vaddr, size, mode});
}

static void add_pointer(struct start_finder *finder, uint64_t pointer)
{
	if (!pointer)
		return;
	if (finder->file->arch != ARCH_ARM)
		add_start(finder, pointer, 0, MODE_UNKNOWN);
	else
		add_start(finder, pointer & ~UINT64_C(1), 0, pointer & 1 ? MODE_THUMB : MODE_ARM);
}

static void add_table(struct start_finder *finder, const struct symbol_table *table)
{
	size_t count;
	const struct symbol *symbols = symbol_table_items(table, &count);

	for (size_t i = 0; i < count; i++)
		add_start(finder, symbols[i].address,
			  symbols[i].size_is_guess ? 0 : symbols[i].size, symbols[i].tag);
}

/* An exidx entry may cover many functions, but it starts at one. */
static void add_exidx_starts(struct start_finder *finder)
{
	struct code table;

	if (finder->file->arch != ARCH_ARM ||
	    !object_window(finder->object, elf_file_segment(finder->file, PT_ARM_EXIDX), &table))
		return;
	for (size_t offset = 0; offset + EXIDX_ENTRY_SIZE <= table.size;
	     offset += EXIDX_ENTRY_SIZE) {
		uint64_t entry = table.elf_vaddr + offset;
		struct cursor cursor = code_cursor(&table, entry, table.big_endian_data);
		int32_t distance = (int32_t)(cursor_u32(&cursor) << 1) / 2;

		add_start(finder, (uint32_t)(entry + (uint64_t)distance) & ~1U, 0, MODE_UNKNOWN);
	}
}

static void add_initializers(struct start_finder *finder)
{
	const struct elf_file *file = finder->file;

	add_pointer(finder, file->header.e_entry);
	add_pointer(finder, elf_file_dynamic_value(file, DT_INIT));
	add_pointer(finder, elf_file_dynamic_value(file, DT_FINI));
	array_for_each(section, &file->sections) {
		uint32_t type = section->header.sh_type;
		struct cursor words = elf_file_section_cursor(file, section);

		while ((type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY) && words.left)
			add_pointer(finder, cursor_word(&words, file->word_size));
	}
}

static int compare_targets(const void *left, const void *right)
{
	const struct call_target *a = left, *b = right;

	return a->elf_vaddr != b->elf_vaddr ? COMPARE(a->elf_vaddr, b->elf_vaddr)
					    : COMPARE(b->mode, a->mode);
}

/* Keeps one target for each start: the one that knows its mode, with the largest size. */
static void merge_repeats(struct call_targets *targets)
{
	size_t kept = 0;

	address_sort(targets->items, targets->count, sizeof(struct call_target), compare_targets);
	array_for_each(target, targets) {
		struct call_target *last = kept ? &targets->items[kept - 1] : NULL;

		if (last && last->elf_vaddr == target->elf_vaddr)
			last->size = MAX(last->size, target->size);
		else
			targets->items[kept++] = *target;
	}
	targets->count = kept;
}

static const struct call_targets *known_starts(struct object *object)
{
	struct start_finder finder = {.file = object->file, .object = object};

	if (object->known_starts.count)
		return &object->known_starts;
	add_table(&finder, object_named_functions(object));
	add_table(&finder, object_framed_functions(object));
	add_exidx_starts(&finder);
	add_initializers(&finder);
	merge_repeats(&finder.targets);
	object->known_starts = finder.targets;
	return &object->known_starts;
}

void call_targets_read(struct object *object, const struct code *code, uint64_t start, uint64_t end,
		       struct symbols *found)
{
	const struct arch *arch = arch_get(object->file->arch);
	AUTO_ARRAY struct call_targets targets = {0};

	if (!arch || !arch->find_functions || !object_has_code(object))
		return;
	arch->find_functions(code, known_starts(object), start, end, &targets);
	array_for_each(target, &targets)
		if (elf_file_code_range(object->file, target->elf_vaddr) &&
		    !plt_holds(object->file, target->elf_vaddr))
			array_push(found, (struct symbol){.address = target->elf_vaddr,
							  .size = target->size,
							  .tag = target->mode,
							  .is_thumb = target->mode == MODE_THUMB});
}

struct unlisted_stretch object_unlisted_stretch(struct object *object, uint64_t elf_vaddr)
{
	const struct call_targets *known = known_starts(object);
	size_t next = COUNT_BEFORE(i, known->count, known->items[i].elf_vaddr <= elf_vaddr);
	struct unlisted_stretch stretch = {.end = UINT64_MAX};

	if (next)
		stretch.start = MIN(known->items[next - 1].elf_vaddr + known->items[next - 1].size,
				    elf_vaddr);
	if (next < known->count) {
		stretch.end = known->items[next].elf_vaddr;
		stretch.next = symbol_table_find(object_named_functions(object), stretch.end);
	}
	return stretch;
}
