#include "arch/arch.h"

bool sampled_register(const struct sampled_registers *sampled, unsigned number, uint64_t *value)
{
	uint64_t bit = UINT64_C(1) << number;

	if (!(sampled->mask & bit))
		return false;
	*value = sampled->values[__builtin_popcountll(sampled->mask & (bit - 1))];
	if (sampled->word_size == 4)
		*value = (uint32_t)*value;
	return true;
}
