#include "listing.h"

static int compare_addresses(const void *left, const void *right)
{
	const struct listing_row *a = left, *b = right;

	return COMPARE(a->address, b->address);
}

static void add_samples(struct listing *listing, uint32_t symbol, uint32_t event)
{
	struct profile *profile = listing->profile;
	struct map row_at = {0};

	array_for_each(tally, &profile->tallies) {
		uint32_t location = profile_pc(profile, tally);

		if (tally->event != event ||
		    symbolizer_code_id(profile->symbolizer, location) != symbol ||
		    (listing->subject.function &&
		     profile_function(profile, location, 0) != listing->subject.function))
			continue;

		uint64_t address = symbolizer_address(profile->symbolizer, location);

		if (!map_get(&row_at, address)) {
			array_push(&listing->rows, (struct listing_row){.address = address});
			map_set(&row_at, address, listing->rows.count);
		}

		struct listing_row *row = &listing->rows.items[map_get(&row_at, address) - 1];

		row->samples += tally->samples;
		row->weight += tally->weight;
		listing->samples += tally->samples;
		listing->weight += tally->weight;
	}
	map_free(&row_at, NULL);
	array_sort(&listing->rows, compare_addresses);
}

static void name_target(const struct listing *listing, struct listing_row *row, uint64_t bias)
{
	const struct symbol_info *own = listing->symbol;
	uint64_t address = row->instruction->target;

	if (own->has_address && address - own->address < own->size) {
		row->target = own->bare_name;
		row->target_offset = address - own->address;
		return;
	}
	if (!listing->object)
		return;

	const struct symbol *function = object_find_function(listing->object, address - bias);
	const struct symbol *found =
		function ?: object_find_variable(listing->object, address - bias);
	const struct source_frame *frames;

	if (!found)
		return;
	row->target = found->name;
	row->target_offset = address - bias - found->address;
	if (function) {
		size_t count = symbolizer_frames_at(listing->profile->symbolizer, own->module,
						    address, &frames);

		row->target = frames[count - 1].function;
	}
}

/* A sample goes to the instruction that holds its address. */
static void spread_over_instructions(struct listing *listing, uint64_t bias)
{
	AUTO_FREE struct listing_row *sampled = listing->rows.items;
	size_t count = listing->rows.count, next = 0;

	memset(&listing->rows, 0, sizeof(listing->rows));
	array_for_each(instruction, &listing->disassembly.instructions) {
		struct listing_row row = {instruction->address, .instruction = instruction};
		bool is_last = instruction == array_last(&listing->disassembly.instructions);

		for (; next < count && (is_last || sampled[next].address < instruction[1].address);
		     next++) {
			row.samples += sampled[next].samples;
			row.weight += sampled[next].weight;
		}
		if (instruction->has_target)
			name_target(listing, &row, bias);
		array_push(&listing->rows, row);
		if (next == count && !listing->symbol->has_address)
			break;
	}
}

static struct error *explain_missing_code(const struct module *module)
{
	if (module->kind == MODULE_KERNEL)
		return error_new("give the recorded kernel's image with -k VMLINUX");
	if (module->kind == MODULE_JIT)
		return error_new("the recording holds JIT code only from a jitdump file, as node "
				 "writes with --perf-prof");
	if (module->kind != MODULE_FILE)
		return error_new("the recording does not hold the code of %s", module->name);
	return error_new("the recorded build of %s is not at hand; give its place with --sysroot "
			 "or --debug-dir",
			 module->path);
}

static struct error *add_instructions(struct listing *listing, const char *objdump)
{
	struct profile *profile = listing->profile;
	const struct module *module = recording_module(profile->recording, listing->symbol->module);
	uint64_t address = listing->rows.items[0].address, elf_vaddr = address;

	if (!symbolizer_stored_code(profile->symbolizer, listing->symbol, &(struct code){0}) &&
	    (!listing->object || !object_has_code(listing->object)))
		return explain_missing_code(module);
	if (listing->object && !module->has_file_offsets &&
	    !object_store_elf_vaddr(profile->store, listing->symbol->module, address, &elf_vaddr))
		return explain_missing_code(module);
	TRY(listing_disassemble(listing, address - elf_vaddr, objdump));
	spread_over_instructions(listing, address - elf_vaddr);
	return NULL;
}

struct listing *listing_create(struct profile *profile, const struct listing_subject *subject,
			       const struct annotate_options *options, struct warnings *notes)
{
	struct listing *listing = NEW(struct listing);
	uint32_t symbol = symbolizer_code_id(profile->symbolizer, subject->location);

	listing->profile = profile;
	listing->subject = *subject;
	listing->symbol = symbolizer_symbol(profile->symbolizer, symbol);
	listing->object = object_store_get(profile->store, listing->symbol->module);
	add_samples(listing, symbol, options->event);

	struct error *error = add_instructions(listing, options->objdump);

	if (error) {
		WARN(notes, no_instructions, FIGURE(function, listing->symbol->bare_name),
		     FIGURE(cause, error->message));
		listing->instruction_set = NULL;
		error_free(error);
	}
	array_for_each(row, &listing->rows) {
		size_t count = symbolizer_frames_at(profile->symbolizer, listing->symbol->module,
						    row->address, &row->inner);

		row->outer = &row->inner[count - 1];
	}
	return listing;
}

void listing_destroy(struct listing *listing)
{
	array_free(&listing->rows);
	disassembly_free(&listing->disassembly);
	free(listing);
}
