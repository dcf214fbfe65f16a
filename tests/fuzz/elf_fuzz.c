/* An ELF file: its headers, identity, symbols, PLT, unwind entries, links and DWARF. */
#include "lib/object/state.h"
#include "lib/symbolize/demangle.h"

#define PROBES 24

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void look_up(struct object *object, uint64_t address)
{
	AUTO_ARRAY struct object_frames frames = {0};
	const struct symbol *function = object_find_function(object, address);
	struct code code;

	if (function && address - function->address >= function->size)
		abort();
	if (function && function->name)
		free(demangle(function->name, true));
	object_code_mode(object, address);
	object_find_variable(object, address);
	if (object_code(object, address, &code) && code_cursor(&code, address, false).failed)
		abort();
	object_find_frames(object, address, true, &frames);
	if (!frames.count)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO(object) *object = NULL;
	struct dwarf_handle frames = {0};
	struct debug_link link;
	uint64_t value;

	error_free(object_open_image("input", bytes, size, &object));
	if (!object)
		return 0;

	const struct identity *identity = object_identity(object);

	if (object_has_changed(object) ||
	    (identity_is_known(identity) && !elf_file_matches(object->file, identity)))
		abort();
	object_load_bias(object, &(struct raw_mapping){.size = size, .executable = true}, &value);
	elf_file_debug_link(object->file, &link);
	elf_file_supplement_link(object->file, &link);
	symbols_find_value(object, "_text", &value);
	error_free(
		dwarf_handle_open_sections(object->file, (const char *[]){"frame", NULL}, &frames));
	dwarf_handle_close(&frames);
	for (size_t i = 0; i < MIN(object->file->code_ranges.count, PROBES); i++) {
		const struct code_range *range = &object->file->code_ranges.items[i];

		for (unsigned probe = 0; probe < PROBES; probe++)
			look_up(object,
				range->start + (range->end - range->start) / PROBES * probe);
	}
	return 0;
}
