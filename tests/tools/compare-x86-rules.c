/*
 * Checks the x86 instruction reader against the compiler's own CFI, at the instructions of every
 * Nth function of a file.  Usage: compare-x86-rules FILE N [nameless]
 * With "nameless" the reader is not told where functions start. Prints each disagreement.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "arch/x86/decode.h"
#include "object/cfi.h"

#define MAX_FUNCTION_SIZE 4096

struct tally {
	uint64_t same, different, unknown;
};

/* Rules that count from different registers cannot be compared. */
static void compare_at(struct object *object, const struct code_site *site, struct tally *tally)
{
	const struct arch *arch = arch_get(object_arch(object));
	struct frame_rule table, read = {0};

	if (object_cfi_rule(object, arch, site->pc - site->is_return, &table) != CFI_RULE ||
	    table.cfa.kind != SAVED_IN_REGISTER)
		return;
	if (!arch->code_rule(site, &read)) {
		tally->unknown++;
	} else if (read.cfa.base == table.cfa.base && read.cfa.offset == table.cfa.offset) {
		tally->same++;
	} else if (read.cfa.base == table.cfa.base) {
		tally->different++;
		printf("%#" PRIx64 ": cfa offset %d, not %d\n", site->pc, read.cfa.offset,
		       table.cfa.offset);
	}
}

static void compare_function(struct object *object, struct code_site site,
			     const struct symbol *function, struct tally *tally)
{
	unsigned word_size = arch_get(object_arch(object))->word_size;

	for (uint64_t pc = function->address; pc < function->address + function->size;) {
		struct x86_effect effect = x86_read_effect(&site.code, pc, word_size);

		if (!effect.length)
			return;
		site.is_return = effect.kind == X86_CALL;
		site.pc = site.is_return ? pc + effect.length : pc;
		if (effect.kind != X86_PADDING)
			compare_at(object, &site, tally);
		pc += effect.length;
	}
}

int main(int argc, char **argv)
{
	AUTO(object) *object = NULL;
	struct code_site site = {0};
	struct tally tally = {0};

	if (argc < 3)
		errx(2, "usage: compare-x86-rules FILE N [nameless]");

	struct error *error = object_open(argv[1], &object);
	unsigned long stride = MAX(1, strtoul(argv[2], NULL, 10)), count = 0;

	if (error || !object_code(object, object_entry(object), &site.code))
		errx(2, "%s", error ? error->message : "no entry point");
	for (uint64_t at = site.code.elf_vaddr; at < site.code.elf_vaddr + site.code.size; at++) {
		const struct symbol *function = object_find_function(object, at);

		if (!function || function->address != at || function->size > MAX_FUNCTION_SIZE ||
		    count++ % stride)
			continue;
		if (argc == 3) {
			site.function_start = at;
			site.function_end = at + function->size;
		}
		compare_function(object, site, function, &tally);
	}
	printf("%" PRIu64 " same, %" PRIu64 " different, %" PRIu64 " unknown\n", tally.same,
	       tally.different, tally.unknown);
	return 0;
}
