#include "naming.h"

/* The kernel promises these addresses: Documentation/arch/arm/kernel_user_helpers.rst. */
static const struct symbol vector_helpers[] = {
	{.address = 0xffff0f60, .size = 64, .name = "__kuser_cmpxchg64"},
	{.address = 0xffff0fa0, .size = 32, .name = "__kuser_memory_barrier"},
	{.address = 0xffff0fc0, .size = 32, .name = "__kuser_cmpxchg"},
	{.address = 0xffff0fe0, .size = 28, .name = "__kuser_get_tls"},
};

static bool find_vector_helper(uint64_t address, struct symbol *found)
{
	for (size_t i = 0; i < COUNT_OF(vector_helpers); i++) {
		if (address - vector_helpers[i].address < vector_helpers[i].size) {
			*found = vector_helpers[i];
			return true;
		}
	}
	return false;
}

bool naming_find(struct object_store *store, const struct module *module,
		 const struct location *location, struct symbol *found)
{
	uint64_t address = location_lookup_address(location), elf_vaddr;

	if (module->kind == MODULE_VECTORS)
		return find_vector_helper(address, found);
	if (!object_store_elf_vaddr(store, location->module, address, &elf_vaddr))
		return false;

	struct object *object = object_store_get(store, location->module);
	const struct symbol *symbol = location->kind == LOCATION_DATA
					      ? object_find_variable(object, elf_vaddr)
					      : object_find_function(object, elf_vaddr);

	if (!symbol)
		return false;
	*found = *symbol;
	if (!module->has_file_offsets)
		found->address += address - elf_vaddr;
	return true;
}
