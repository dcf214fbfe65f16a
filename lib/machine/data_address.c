#include "data_address.h"

#define LARGEST_STACK_GROWTH (8U << 20)

static const struct module *module_of(const struct mapped_modules *modules,
				      const struct mapping *mapping)
{
	return recording_module(modules->recording, mapping ? mapping->module : 0);
}

/* The zero-filled end of a data segment is an anonymous mapping just above the file's. */
static const struct mapping *find_bss(struct mapped_modules *modules,
				      const struct address_space *space,
				      const struct mapping *anonymous, uint64_t runtime_addr)
{
	const struct mapping *below = address_space_find_below(space, anonymous->start);
	const struct module *module = module_of(modules, below);

	if (module->kind != MODULE_FILE || module->has_file_offsets)
		return NULL;

	const struct object *object = object_store_get(modules->store, below->module);

	return object && object_holds_address(object, runtime_addr - below->bias) ? below : NULL;
}

/* The fault that makes the stack grow is sampled before the larger mapping is announced. */
static const struct mapping *find_growing_stack(const struct mapped_modules *modules,
						const struct address_space *space,
						uint64_t runtime_addr)
{
	const struct mapping *below = address_space_find_below(space, runtime_addr);
	size_t next = below ? (size_t)(below - space->items) + 1 : 0;
	const struct mapping *above = next < space->count ? &space->items[next] : NULL;

	if (!above || above->start - runtime_addr > LARGEST_STACK_GROWTH)
		return NULL;
	return strcmp(module_of(modules, above)->name, "[stack]") == 0 ? above : NULL;
}

uint32_t data_address_locate(struct mapped_modules *modules, const struct address_space *space,
			     uint64_t runtime_addr)
{
	const struct mapping *mapping = address_space_find(space, runtime_addr);

	if (!mapping) {
		mapping = find_growing_stack(modules, space, runtime_addr);
	} else if (module_of(modules, mapping)->kind == MODULE_MEMORY) {
		const struct mapping *file = find_bss(modules, space, mapping, runtime_addr);

		mapping = file ? file : mapping;
	}
	return recording_add_location(modules->recording, mapping ? mapping->module : 0,
				      runtime_addr - (mapping ? mapping->bias : 0), LOCATION_DATA);
}
