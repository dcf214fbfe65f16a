/* The input is a DWARF expression, and also the stack that it may read. */
#include <dwarf.h>

#include "support/scene.h"

#define MAX_SIZE 1000

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void walk(const struct arch *arch, const uint8_t *bytes, size_t size)
{
	AUTO(scene) *scene = scene_create(arch, false);
	AUTO_BUFFER struct buffer cfi = {0};

	buffer_put_u8(&cfi, DW_CFA_def_cfa_expression);
	buffer_put_varint(&cfi, size);
	buffer_put(&cfi, bytes, size);
	buffer_put(&cfi, (uint8_t[]){DW_CFA_expression, 2 * arch->word_size}, 2);
	buffer_put_varint(&cfi, size);
	buffer_put(&cfi, bytes, size);
	scene_add_cfi(scene, 1, cfi.bytes, cfi.size);
	scene->registers.pc = AT(1, 0);
	scene->sample.stack = (struct stack_copy){bytes, size, size};
	scene_walk(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	if (size && size <= MAX_SIZE) {
		walk(&arch_x86_64, bytes, size);
		walk(&arch_x86, bytes, size);
	}
	return 0;
}
