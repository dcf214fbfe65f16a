#include "bpf_symbols.h"

#include <string.h>

#include "model/module_role.h"

void bpf_symbols_take(struct bpf_symbols *symbols, struct recording *recording, enum arch_id arch,
		      struct raw_mapping *mapping)
{
	const char *name = mapping->path;
	struct module module = {.kind = MODULE_KERNEL_MODULE,
				.arch = arch,
				.path = BPF_MODULE,
				.identity.code_hash = hash_bytes(name, strlen(name), 0),
				.load_address = mapping->start};

	mapping->module = recording_add_module(recording, &module);
	mapping->path = BPF_MODULE;
	if (*name)
		map_set(&symbols->function_by_module, mapping->module,
			recording_add_function(recording,
					       &(struct function){.module = mapping->module,
								  .size = mapping->size,
								  .name = name}));
}

void bpf_symbols_apply(const struct bpf_symbols *symbols, struct recording *recording)
{
	for (uint32_t id = 1; symbols->function_by_module.count && id < recording->locations.count;
	     id++) {
		struct location *location = recording_location(recording, id);

		if (!location->function && location->kind != LOCATION_DATA)
			location->function =
				map_get(&symbols->function_by_module, location->module);
	}
}

void bpf_symbols_free(struct bpf_symbols *symbols)
{
	map_free(&symbols->function_by_module, NULL);
}
