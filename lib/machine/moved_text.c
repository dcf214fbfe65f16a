#include "moved_text.h"

#define HUGE_PAGE (2U << 20)
#define PROBES 4
#define PROBE_SIZE 256

enum code_likeness {
	CANNOT_TELL,
	SAME_CODE,
	OTHER_CODE
};

/* Cuts a mapping to the record's range and the file's code; false if nothing is left. */
static bool cut_to_code(struct mapped_modules *modules, const struct raw_mapping *raw,
			struct mapping *text, struct code *code)
{
	const struct module *module = recording_module(modules->recording, text->module);
	struct object *object = module->kind == MODULE_FILE && !module->has_file_offsets
					? object_store_get(modules->store, text->module)
					: NULL;

	text->start = MAX(text->start, raw->start);
	text->end = MIN(text->end, raw->start + raw->size);
	return object && text->executable && text->start < text->end &&
	       (object_code(object, text->start - text->bias, code) ||
		object_code(object, text->start + (text->end - text->start) / 2 - text->bias,
			    code));
}

/* A few bytes may be breakpoints, and zeroes are where the copy has not got to yet. */
static enum code_likeness compare(const struct host *host, uint32_t pid, const struct mapping *text,
				  const struct code *code)
{
	uint64_t start = MAX(text->start - text->bias, code->elf_vaddr);
	uint64_t size = MIN(text->end - text->bias, code->elf_vaddr + code->size) - start;
	size_t same = 0, other = 0;

	for (unsigned i = 0; host->read_memory && i < PROBES; i++) {
		uint64_t offset = size / PROBES * i;
		const uint8_t *stored = code->bytes + (start + offset - code->elf_vaddr);
		uint8_t loaded[PROBE_SIZE];
		size_t got = host->read_memory(pid, start + offset + text->bias, loaded,
					       (size_t)MIN(size - offset, PROBE_SIZE));

		while (got--) {
			same += loaded[got] && loaded[got] == stored[got];
			other += loaded[got] && loaded[got] != stored[got];
		}
	}
	if (!same && !other)
		return CANNOT_TELL;
	return same > 8 * other ? SAME_CODE : OTHER_CODE;
}

static struct mapping find_overlaid(const struct address_space *space,
				    const struct raw_mapping *raw)
{
	const struct mapping *found = address_space_find(space, raw->start);

	found = found ?: address_space_find(space, raw->start + raw->size / 2);
	return found ? *found : (struct mapping){0};
}

/* A copy that was made before we looked shows only by the rest of its file, just below it. */
static struct mapping find_below(struct mapped_modules *modules, const struct record *record)
{
	const struct raw_mapping *raw = &record->mapping;

	if (!modules->host->read_maps || (record->time && (raw->start | raw->size) % HUGE_PAGE))
		return (struct mapping){0};

	AUTO_MAPS struct process_maps maps = modules->host->read_maps(record->pid);
	const struct raw_mapping *below = process_maps_find(&maps, raw->start - 1);

	if (!below || mapping_kind(below) != MODULE_FILE)
		return (struct mapping){0};

	struct record of_file = {.type = RECORD_MAPPING, .pid = record->pid, .mapping = *below};
	struct mapping file = mapped_module(modules, &of_file, ARCH_UNKNOWN);

	return (struct mapping){raw->start, raw->start + raw->size, file.bias, file.module, true};
}

struct mapping moved_text_find(struct mapped_modules *modules, const struct address_space *space,
			       uint32_t program, const struct record *record)
{
	struct mapping text = find_overlaid(space, &record->mapping);
	struct code code;
	bool overlays = cut_to_code(modules, &record->mapping, &text, &code);

	if (!overlays)
		text = find_below(modules, record);
	if (!overlays && !cut_to_code(modules, &record->mapping, &text, &code))
		return (struct mapping){0};

	enum code_likeness likeness = compare(modules->host, record->pid, &text, &code);

	/* No record tells of an unloaded library, whose place a JIT may take. A program stays. */
	if (likeness == SAME_CODE ||
	    (likeness == CANNOT_TELL && overlays && text.module == program))
		return text;
	return (struct mapping){0};
}
