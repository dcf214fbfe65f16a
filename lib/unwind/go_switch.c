/*
 * The caller that the kernel's chain misses where Go changes stacks without a frame record. It is
 * the function that the next frame called, or else the one whose closure is being run. If that has
 * just one call of the switch, the frame is known to the byte.
 */
#include "lib/unwind/calls.h"
#include "object/go.h"

static bool go_to_owner_of_closure(struct walk *walk, struct code_function *function)
{
	const char *closure = function->symbol->name;
	const char *suffix = closure ? strrchr(closure, '.') : NULL;

	if (!suffix || strncmp(suffix, ".func", strlen(".func")) != 0)
		return false;

	AUTO_FREE char *name = must_asprintf("%.*s", (int)(suffix - closure), closure);
	uint64_t key = hash_bytes(name, strlen(name), function->module);

	/* The search by name is linear. */
	if (!map_get(&walk->cache->calls, key)) {
		const struct symbol *owner = object_go_function_named(function->object, name);

		map_set(&walk->cache->calls, key, owner ? owner->address : UINT64_MAX);
	}
	return walk_function_at(walk, function->module, map_get(&walk->cache->calls, key),
				function);
}

bool walk_find_hidden_caller(struct walk *walk, const struct frame_site *next,
			     struct frame_site *hidden)
{
	struct code_function switcher, caller;

	if (walk->frames->count < 2 || next->key.module != walk->place.key.module ||
	    !walk_own_function(walk, &switcher))
		return false;
	if (!walk_find_callee(walk, &next->key, &caller) &&
	    !(walk_inner_function(walk, 1, &caller) && go_to_owner_of_closure(walk, &caller)))
		return false;
	return walk_find_only_call(walk, &caller, &switcher, NULL, hidden);
}
