/* A segment that opens with up to four entries of .ARM.exidx, and goes on as .ARM.extab. */
#include "arch/arm/unwind/rules.h"
#include "support/arm_probe.h"

#define ADDRESS 0x1000

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct code_site site = {
		.exidx = {.bytes = bytes, .elf_vaddr = ADDRESS, .size = MIN(size, 32)},
		.extab = {.bytes = bytes, .elf_vaddr = ADDRESS, .size = size},
	};
	struct frame_rule rule;

	for (site.pc = 0; site.pc < UINT32_MAX; site.pc = site.pc * 16 + ADDRESS)
		if (rule_from_exidx(&site, &rule))
			arm_probe_rule(&arch_arm, &rule);
	return 0;
}
