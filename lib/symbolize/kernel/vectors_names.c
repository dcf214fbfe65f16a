#include "vectors_names.h"

/* The kernel promises these addresses: Documentation/arch/arm/kernel_user_helpers.rst. */
static const struct symbol vector_helpers[] = {
	{.address = 0xffff0f60, .size = 64, .name = "__kuser_cmpxchg64"},
	{.address = 0xffff0fa0, .size = 32, .name = "__kuser_memory_barrier"},
	{.address = 0xffff0fc0, .size = 32, .name = "__kuser_cmpxchg"},
	{.address = 0xffff0fe0, .size = 28, .name = "__kuser_get_tls"},
};

static bool find(struct naming *naming, const struct name_request *request, struct symbol *found)
{
	(void)naming;
	for (size_t i = 0; i < COUNT_OF(vector_helpers); i++) {
		if (request->address - vector_helpers[i].address < vector_helpers[i].size) {
			*found = vector_helpers[i];
			return true;
		}
	}
	return false;
}

const struct name_provider vectors_names = {.module_kinds = KIND_BIT(MODULE_VECTORS), .find = find};
