/* Compares find_functions, told only the entry point, with the symbol table. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/check-arm-code/program.h"

#define WINDOW (32U << 10)

struct bytes {
	uint64_t total, right, wrong;
};

/* The instructions of `function` that lie in `found`. */
static uint64_t shared_bytes(const struct program *program, const struct function *function,
			     const struct call_target *found)
{
	uint64_t end = MIN(function->end, found->elf_vaddr + found->size), count = 0;

	for (uint64_t address = MAX(function->start, found->elf_vaddr); address < end; address++)
		count += program_mode(program, address) != MODE_DATA;
	return count;
}

static void check_part(const struct program *program, const struct function *part,
		       uint64_t true_start, const struct call_targets *found, struct bytes *bytes)
{
	uint64_t size = shared_bytes(program, part, &(struct call_target){.size = UINT64_MAX});
	uint64_t covered = 0;

	array_for_each(target, found) {
		uint64_t shared = shared_bytes(program, part, target);
		bool is_right = target->elf_vaddr == true_start &&
				(target->mode == part->mode || program->arch != &arch_arm);

		*(is_right ? &bytes->right : &bytes->wrong) += shared;
		covered += shared;
		if (shared && !is_right)
			printf("wrong extents %" PRIx64 " %s: %" PRIu64 " bytes go to %" PRIx64
			       "\n",
			       true_start, part->name, shared, target->elf_vaddr);
	}
	if (covered < size)
		printf("missing extents %" PRIx64 " %s: %" PRIu64 " of %" PRIu64 " bytes\n",
		       true_start, part->name, size - covered, size);
	bytes->total += size;
}

void check_functions(const struct program *program)
{
	struct call_target entry = {.elf_vaddr = program->entry & ~1ULL,
				    .mode = program->entry & 1 ? MODE_THUMB : MODE_ARM};
	const struct call_targets known = {.items = &entry, .count = 1};
	uint64_t end = program->functions.count ? array_last(&program->functions)->end : 0;
	struct bytes bytes = {0};

	for (uint64_t start = program->code.elf_vaddr; start < end; start += WINDOW) {
		AUTO_ARRAY struct call_targets found = {0};

		program->arch->find_functions(&program->code, &known, start, start + WINDOW,
					      &found);
		array_for_each(function, &program->functions) {
			struct function part = *function;

			part.start = MAX(part.start, start);
			part.end = MIN(part.end, start + WINDOW);
			if (part.start < part.end)
				check_part(program, &part, function->start, &found, &bytes);
		}
	}
	printf("total extents: %" PRIu64 " right, %" PRIu64 " missing, %" PRIu64 " wrong\n",
	       bytes.right, bytes.total - bytes.right - bytes.wrong, bytes.wrong);
}
