/* Compares find_functions, told only the entry point, with the symbol table. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/check-arm-code/program.h"

/* The instructions of `function` that lie in `found`. */
static uint64_t shared_bytes(const struct program *program, const struct function *function,
			     const struct call_target *found)
{
	uint64_t end = MIN(function->end, found->elf_vaddr + found->size), count = 0;

	for (uint64_t address = MAX(function->start, found->elf_vaddr); address < end; address++)
		count += program_mode(program, address) != MODE_DATA;
	return count;
}

void check_functions(const struct program *program)
{
	AUTO_ARRAY struct call_targets found = {0};
	const struct call_target everything = {.size = UINT64_MAX};
	uint64_t total = 0, right = 0, wrong = 0;
	size_t first = 0;

	array_push(&found,
		   (struct call_target){.elf_vaddr = program->entry & ~1ULL,
					.mode = program->entry & 1 ? MODE_THUMB : MODE_ARM});
	program->arch->find_functions(&program->code, &found);
	array_for_each(function, &program->functions) {
		uint64_t size = shared_bytes(program, function, &everything), covered = 0;

		while (first + 1 < found.count &&
		       found.items[first + 1].elf_vaddr <= function->start)
			first++;
		for (size_t i = first; i < found.count && found.items[i].elf_vaddr < function->end;
		     i++) {
			const struct call_target *target = &found.items[i];
			uint64_t shared = shared_bytes(program, function, target);
			bool is_right =
				target->elf_vaddr == function->start &&
				(target->mode == function->mode || program->arch != &arch_arm);

			*(is_right ? &right : &wrong) += shared;
			covered += shared;
			if (shared && !is_right)
				printf("wrong extents %" PRIx64 " %s: %" PRIu64
				       " bytes go to %" PRIx64 "\n",
				       function->start, function->name, shared, target->elf_vaddr);
		}
		if (covered < size)
			printf("missing extents %" PRIx64 " %s: %" PRIu64 " of %" PRIu64 " bytes\n",
			       function->start, function->name, size - covered, size);
		total += size;
	}
	printf("total extents: %" PRIu64 " right, %" PRIu64 " missing, %" PRIu64 " wrong\n", right,
	       total - right - wrong, wrong);
}
