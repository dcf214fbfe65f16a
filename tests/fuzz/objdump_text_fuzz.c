/* The input is what a disassembler printed. */
#include "lib/output/annotate/disassemble.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO_FREE char *text = must_strndup((const char *)bytes, size);
	const struct code code = {.elf_vaddr = 0x100, .size = 0x20000};
	struct disassembly disassembly = {0};
	uint64_t next = code.elf_vaddr;

	disassembly_parse(text, &code, &disassembly);
	array_for_each(instruction, &disassembly.instructions) {
		if (instruction->address < next ||
		    instruction->address >= code.elf_vaddr + code.size)
			abort();
		next = instruction->address + 1;
	}
	disassembly_free(&disassembly);
	return 0;
}
