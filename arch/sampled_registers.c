#include "arch/arch.h"

bool sampled_register(const struct sampled_registers *sampled, unsigned number, uint64_t *value)
{
	uint64_t bit = UINT64_C(1) << number;

	if (!(sampled->mask & bit))
		return false;

	uint64_t before = sampled->mask & (bit - 1);

	/* Counting bits is a library call on most boards. */
	*value = sampled->values[before == bit - 1 ? number
						   : (unsigned)__builtin_popcountll(before)];
	if (sampled->word_size == 4)
		*value = (uint32_t)*value;
	return true;
}

void sampled_registers_copy(const struct sampled_registers *sampled, unsigned count,
			    struct registers *registers)
{
	uint32_t known = (uint32_t)sampled->mask & UINT32_MAX >> (32 - count);
	const uint64_t *value = sampled->values;

	registers->known |= known;
	for (uint32_t left = known; left; left &= left - 1, value++)
		registers->value[__builtin_ctz(left)] =
			sampled->word_size == 4 ? (uint32_t)*value : *value;
}
