/* Text in the form of /proc/kallsyms. */
#include "lib/symbolize/kernel/kallsyms.h"

#include "support/memory_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void look_up(struct kallsyms *kallsyms, uint64_t address, const char *module)
{
	struct symbol found;

	if (kallsyms_find(kallsyms, address, module, &found) &&
	    (!found.name || address - found.address >= found.size))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO(kallsyms) *kallsyms = kallsyms_create(memory_file(bytes, size));

	look_up(kallsyms, kallsyms_load_address(kallsyms), NULL);
	for (uint64_t offset = 0; offset < 0x400; offset += 0x30) {
		look_up(kallsyms, 0xc0100000 + offset, NULL);
		look_up(kallsyms, 0xbf001000 + offset, NULL);
		look_up(kallsyms, 0xbf001000 + offset, "[ext4]");
	}
	return 0;
}
