/* The input chooses an architecture, code, CFI, registers, a stack copy and the kernel's chain. */
#include "support/scene.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	scene_improvise(bytes, size);
	return 0;
}
