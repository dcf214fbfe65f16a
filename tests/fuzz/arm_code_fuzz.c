/* A byte of choices, then A32, Thumb or A64 code. */
#include "support/arm_probe.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	if (size)
		arm_probe_code(bytes + 1, size - 1, bytes[0]);
	return 0;
}
