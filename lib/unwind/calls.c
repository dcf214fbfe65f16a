#include "lib/unwind/calls.h"

/* In the maps, which hold no 0. */
#define NOT_FOUND 1
#define ADDRESS_BITS 40

static struct object *object_of(const struct walk *walk, uint32_t id)
{
	const struct module *module = recording_module(walk->cache->recording, id);

	return module->kind == MODULE_FILE && !module->has_file_offsets
		       ? object_store_get(walk->cache->store, id)
		       : NULL;
}

bool walk_function_at(const struct walk *walk, uint32_t module, uint64_t address,
		      struct code_function *function)
{
	struct object *object = object_of(walk, module);

	*function = (struct code_function){module, object,
					   object ? object_find_function(object, address) : NULL};
	return function->symbol;
}

/* The name that a PLT stub stands for, to be freed; NULL for any other function. */
static char *name_behind_stub(const struct code_function *function)
{
	const char *stub = function->symbol->name, *suffix = stub ? strstr(stub, "@plt") : NULL;

	return suffix ? must_asprintf("%.*s", (int)(suffix - stub), stub) : NULL;
}

/* The module above the address. */
static uint64_t find_export(const struct walk *walk, const char *name)
{
	uint64_t address;

	array_for_each(mapping, walk->space) {
		struct object *object =
			mapping->executable ? object_of(walk, mapping->module) : NULL;

		if (object && object_exports(object, name, &address) && !(address >> ADDRESS_BITS))
			return (uint64_t)mapping->module << ADDRESS_BITS | address;
	}
	return NOT_FOUND;
}

uint64_t walk_direct_target(const struct walk *walk, const struct step_key *site)
{
	struct object *object = object_of(walk, site->module);
	struct code_site call = {.pc = site->address, .is_return = true, .mode = site->mode};

	return object && object_code(object, call.pc - 1, &call.code)
		       ? walk->arch->direct_callee(&call)
		       : 0;
}

static bool find_target(const struct walk *walk, const struct step_key *site,
			struct code_function *callee)
{
	uint64_t target = walk_direct_target(walk, site);

	return target && walk_function_at(walk, site->module, target, callee);
}

bool walk_find_callee(struct walk *walk, const struct step_key *site, struct code_function *callee)
{
	if (!find_target(walk, site, callee))
		return false;

	AUTO_FREE char *name = name_behind_stub(callee);

	if (!name)
		return true;

	uint64_t facts[] = {callee->module, callee->symbol->address};
	uint64_t key = hash_bytes(facts, sizeof(facts), 0);
	uint64_t found = map_get(&walk->cache->calls, key) ?: find_export(walk, name);

	map_set(&walk->cache->calls, key, found);
	return found != NOT_FOUND &&
	       walk_function_at(walk, found >> ADDRESS_BITS,
				found & ((UINT64_C(1) << ADDRESS_BITS) - 1), callee);
}

static bool leads_to(const struct code_function *target, const struct code_function *callee,
		     const char *other_name)
{
	AUTO_FREE char *behind_stub = name_behind_stub(target);
	const char *name = behind_stub ?: target->symbol->name;

	return is_same_function(target, callee) ||
	       (behind_stub && function_is_named(callee, behind_stub)) ||
	       (name && other_name && !strcmp(name, other_name));
}

static uint64_t search_calls(const struct walk *walk, struct step_key site,
			     const struct symbol *caller, const struct code_function *callee,
			     const char *other_name)
{
	unsigned stride = walk->arch->lr == NO_REGISTER ? 1 : site.mode == MODE_THUMB ? 2 : 4;
	uint64_t found = NOT_FOUND;
	struct code_function target;

	for (site.address = caller->address + stride;
	     site.address <= caller->address + caller->size; site.address += stride) {
		if (!find_target(walk, &site, &target) || !leads_to(&target, callee, other_name))
			continue;
		if (found != NOT_FOUND)
			return NOT_FOUND;
		found = site.address;
	}
	return found;
}

bool walk_find_only_call(struct walk *walk, const struct code_function *caller,
			 const struct code_function *callee, const char *other_name,
			 struct frame_site *site)
{
	uint64_t facts[] = {caller->module, caller->symbol->address, callee->module,
			    callee->symbol->address, !other_name};
	uint64_t key = hash_bytes(facts, sizeof(facts), 0);
	struct step_key found = {.arch = walk->arch, .module = caller->module, .is_return = true};

	if (walk->arch->id == ARCH_ARM)
		found.mode = object_code_mode(caller->object, caller->symbol->address);
	found.address = map_get(&walk->cache->calls, key)
				?: search_calls(walk, found, caller->symbol, callee, other_name);
	map_set(&walk->cache->calls, key, found.address);
	if (found.address == NOT_FOUND)
		return false;
	*site = (struct frame_site){found, step_cache_find(walk->cache, &found)};
	return true;
}
