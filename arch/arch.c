#include "arch/arch.h"

const struct arch *arch_get(enum arch_id id)
{
	static const struct arch *const descriptors[ARCH_COUNT] = {
		[ARCH_ARM] = &arch_arm,
		[ARCH_AARCH64] = &arch_aarch64,
		[ARCH_X86_64] = &arch_x86_64,
		[ARCH_X86] = &arch_x86,
	};

	return (unsigned)id < ARCH_COUNT ? descriptors[id] : NULL;
}

const struct arch *arch_of_process(enum arch_id kernel, unsigned word_size)
{
	const struct arch *arch = arch_get(kernel);

	if (word_size == 4 && kernel == ARCH_AARCH64)
		return &arch_arm;
	if (word_size == 4 && kernel == ARCH_X86_64)
		return &arch_x86;
	return arch && arch->word_size == word_size ? arch : NULL;
}
