/* Picks the bytes to disassemble, and on 32-bit ARM says which are ARM, Thumb and data. */
#include "base/text.h"
#include "listing.h"

#define LIMIT_ANNOTATED_CODE (4U << 20)
#define LONGEST_INSTRUCTION 16

/* Without a function's extent, only the sampled addresses are known to begin instructions. */
static struct error *cut_code(const struct listing *listing, uint64_t bias, struct code *code)
{
	const struct symbol_info *symbol = listing->symbol;
	uint64_t first = listing->rows.items[0].address, last = array_last(&listing->rows)->address;
	uint64_t start = first, size = last - first + LONGEST_INSTRUCTION;

	if (symbolizer_stored_code(listing->profile->symbolizer, symbol, code))
		return NULL;
	if (symbol->has_address && symbol->address <= first &&
	    last - symbol->address < symbol->size) {
		start = symbol->address;
		size = symbol->size;
	}
	if (!object_code(listing->object, start - bias, code) ||
	    last - bias - code->elf_vaddr >= code->size)
		return error_new("%s has no code at its address", object_path(listing->object));
	if (size > LIMIT_ANNOTATED_CODE)
		return error_new("it is larger than %s", format_size(LIMIT_ANNOTATED_CODE).text);

	size_t offset = start - bias - code->elf_vaddr;

	code->bytes += offset;
	code->size = MIN(size, code->size - offset);
	code->elf_vaddr = start;
	return NULL;
}

/* ARM instructions are aligned words, and most have the condition "always". */
static enum code_mode guess_mode(const struct listing *listing, const struct code *code)
{
	struct cursor words = code_cursor(code, code->elf_vaddr, code->big_endian_instructions);
	size_t unconditional = 0;

	array_for_each(row, &listing->rows) {
		if (row->address % 4 || code->elf_vaddr % 4)
			return MODE_THUMB;
	}
	while (words.left >= 4)
		unconditional += cursor_u32(&words) >> 28 == 0xe;
	return unconditional * 5 >= code->size / 4 * 2 ? MODE_ARM : MODE_THUMB;
}

static enum code_mode mode_of_function(const struct listing *listing, const struct code *code,
				       uint64_t bias)
{
	if (listing->symbol->is_thumb)
		return MODE_THUMB;

	enum code_mode mode = listing->object
				      ? object_code_mode(listing->object, code->elf_vaddr - bias)
				      : MODE_UNKNOWN;

	return mode == MODE_ARM || mode == MODE_THUMB ? mode : guess_mode(listing, code);
}

/* `modes` has one for each halfword. */
static void set_modes(struct code_stretch *stretch, const uint8_t *modes)
{
	stretch->modes.count = 0;
	for (size_t i = 0; 2 * i < stretch->code.size; i++) {
		if (!i || modes[i] != modes[i - 1])
			array_push(&stretch->modes, (struct mode_change){2 * i, modes[i]});
	}
}

static size_t literal_size(const struct instruction *instruction)
{
	if (!instruction->has_target || !strstr(instruction->text, "[pc") ||
	    !(text_starts_with(instruction->text, "ldr") ||
	      text_starts_with(instruction->text, "vldr")))
		return 0;
	return strstr(instruction->text, " d") || text_starts_with(instruction->text, "ldrd") ? 8
											      : 4;
}

/* `strip` removes the marks of literal pools, but the loads from them remain. */
static bool mark_literals(const struct listing *listing, const struct code *code, uint8_t *modes)
{
	bool found = false;

	for (size_t i = 0; i < listing->disassembly.instructions.count; i++) {
		const struct instruction *load = &listing->disassembly.instructions.items[i];
		uint64_t offset = load->target - code->elf_vaddr;
		size_t size = literal_size(load);

		if (!size || modes[(load->address - code->elf_vaddr) / 2] == MODE_DATA ||
		    offset >= code->size || size > code->size - offset || offset % 2)
			continue;
		found |= modes[offset / 2] != MODE_DATA;
		memset(modes + offset / 2, MODE_DATA, size / 2);
	}
	return found;
}

static struct error *disassemble_arm(struct listing *listing, struct code_stretch *stretch,
				     uint64_t bias, const char *objdump)
{
	const struct code *code = &stretch->code;
	enum code_mode mode = mode_of_function(listing, code, bias);
	bool has_marks = listing->object && object_has_symbol_table(listing->object);
	AUTO_FREE uint8_t *modes = must_malloc(code->size / 2 + 1);

	for (size_t i = 0; 2 * i < code->size; i++) {
		enum code_mode marked = has_marks ? object_code_mode(listing->object,
								     code->elf_vaddr - bias + 2 * i)
						  : MODE_UNKNOWN;

		modes[i] = marked == MODE_UNKNOWN ? mode : marked;
	}
	listing->instruction_set = mode == MODE_THUMB ? "Thumb" : "ARM";
	set_modes(stretch, modes);
	TRY(disassemble(stretch, objdump, &listing->disassembly));
	if (!mark_literals(listing, code, modes))
		return NULL;
	set_modes(stretch, modes);
	disassembly_free(&listing->disassembly);
	return disassemble(stretch, objdump, &listing->disassembly);
}

struct error *listing_disassemble(struct listing *listing, uint64_t bias, const char *objdump)
{
	static const char *const names[ARCH_COUNT] = {
		[ARCH_AARCH64] = "AArch64", [ARCH_X86_64] = "x86-64", [ARCH_X86] = "x86"};
	const struct module *module =
		recording_module(listing->profile->recording, listing->symbol->module);
	struct code_stretch stretch = {.arch = listing->object ? object_arch(listing->object)
							       : module->arch};

	TRY(cut_code(listing, bias, &stretch.code));
	listing->instruction_set = names[stretch.arch];
	if (stretch.arch != ARCH_ARM)
		return disassemble(&stretch, objdump, &listing->disassembly);

	struct error *error = disassemble_arm(listing, &stretch, bias, objdump);

	array_free(&stretch.modes);
	return error;
}
