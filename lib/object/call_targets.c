/* Functions that have neither symbol nor unwind entry, found by following calls from known ones. */
#include "arch/arch.h"
#include "relocations.h"
#include "state.h"

#define EXIDX_ENTRY_SIZE 8

struct finder {
	struct object *object;
	const struct elf_file *file;
	struct call_targets targets;
};

static void add_start(struct finder *finder, uint64_t elf_vaddr, uint64_t size, enum code_mode mode)
{
	if (elf_file_code_range(finder->file, elf_vaddr) && !plt_holds(finder->file, elf_vaddr))
		array_push(&finder->targets, (struct call_target){elf_vaddr, size, mode});
}

static void add_pointer(struct finder *finder, uint64_t pointer)
{
	if (!pointer)
		return;
	if (finder->file->arch != ARCH_ARM)
		add_start(finder, pointer, 0, MODE_UNKNOWN);
	else
		add_start(finder, pointer & ~UINT64_C(1), 0, pointer & 1 ? MODE_THUMB : MODE_ARM);
}

static void add_table(struct finder *finder, const struct symbol_table *table)
{
	size_t count;
	const struct symbol *symbols = symbol_table_items(table, &count);

	for (size_t i = 0; i < count; i++)
		add_start(finder, symbols[i].address, symbols[i].size, symbols[i].tag);
}

/* An exidx entry may cover many functions, but it starts at one. */
static void add_exidx_starts(struct finder *finder)
{
	struct code table;

	if (finder->file->arch != ARCH_ARM || !object_segment(finder->object, PT_ARM_EXIDX, &table))
		return;
	for (size_t offset = 0; offset + EXIDX_ENTRY_SIZE <= table.size;
	     offset += EXIDX_ENTRY_SIZE) {
		uint64_t entry = table.elf_vaddr + offset;
		struct cursor cursor = code_cursor(&table, entry, table.big_endian_data);
		int32_t distance = (int32_t)(cursor_u32(&cursor) << 1) / 2;

		add_start(finder, (uint32_t)(entry + (uint64_t)distance) & ~1U, 0, MODE_UNKNOWN);
	}
}

static void add_initializers(struct finder *finder)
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

static struct symbol symbol_of(const struct call_target *target)
{
	return (struct symbol){.address = target->elf_vaddr,
			       .size = target->size,
			       .tag = target->mode,
			       .is_thumb = target->mode == MODE_THUMB};
}

/*
 * Pointers that the loader relocates lead to `main`, callbacks and virtual functions. They also
 * lead to the labels of a computed goto, so only those outside every known function count.
 */
static void add_relocated_pointers(struct finder *finder)
{
	struct symbols known = {0};

	array_for_each(target, &finder->targets)
		array_push(&known, symbol_of(target));

	AUTO(symbol_table) *table = symbol_table_create(known.items, known.count);

	array_for_each(section, &finder->file->sections) {
		struct relocations relocations = relocations_of(finder->file, section);

		for (struct relocation next; relocations_next(&relocations, &next);)
			if (!next.symbol && !symbol_table_find(table, next.addend))
				add_pointer(finder, next.addend);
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

	array_sort(targets, compare_targets);
	array_for_each(target, targets) {
		struct call_target *last = kept ? &targets->items[kept - 1] : NULL;

		if (last && last->elf_vaddr == target->elf_vaddr)
			last->size = MAX(last->size, target->size);
		else
			targets->items[kept++] = *target;
	}
	targets->count = kept;
}

/* Shows the architecture one segment at a time. */
static void follow_calls(struct finder *finder, const struct arch *arch)
{
	AUTO_ARRAY struct call_targets seeds = finder->targets;

	finder->targets = (struct call_targets){0};
	merge_repeats(&seeds);
	array_for_each(segment, &finder->file->segments) {
		AUTO_ARRAY struct call_targets inside = {0};
		struct code code;

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X) ||
		    !elf_file_window(finder->file, segment, &code))
			continue;
		array_for_each(seed, &seeds)
			if (seed->elf_vaddr - code.elf_vaddr < code.size)
				array_push(&inside, *seed);
		arch->find_functions(&code, &inside);
		array_for_each(target, &inside)
			add_start(finder, target->elf_vaddr, target->size, target->mode);
	}
}

void call_targets_read(struct object *object, struct symbols *found)
{
	const struct arch *arch = arch_get(object->file->arch);
	struct finder finder = {.object = object, .file = object->file};

	if (!arch || !arch->find_functions || !object_has_code(object))
		return;
	add_table(&finder, object_named_functions(object));
	add_table(&finder, object_framed_functions(object));
	add_exidx_starts(&finder);
	add_initializers(&finder);
	follow_calls(&finder, arch);

	size_t reached = finder.targets.count;

	add_relocated_pointers(&finder);
	if (finder.targets.count > reached)
		follow_calls(&finder, arch);
	array_for_each(target, &finder.targets)
		array_push(found, symbol_of(target));
	array_free(&finder.targets);
}
