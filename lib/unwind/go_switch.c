/*
 * The caller that the kernel's chain misses where Go changes stacks without a frame record. It is
 * the function that the next frame called, or else the one whose closure is being run. If that has
 * just one call of the switch, the frame is known to the byte.
 */
#include "lib/unwind/walk.h"
#include "object/go.h"

#define NO_SITE 1

static const struct symbol *owner_of_closure(struct object *object, const struct symbol *closure)
{
	const char *suffix = closure && closure->name ? strrchr(closure->name, '.') : NULL;

	if (!suffix || strncmp(suffix, ".func", strlen(".func")) != 0)
		return NULL;

	AUTO_FREE char *name = must_asprintf("%.*s", (int)(suffix - closure->name), closure->name);

	return object_go_function_named(object, name);
}

/* Its return address, or NO_SITE. */
static uint64_t find_only_call(const struct arch *arch, struct code_site site,
			       const struct symbol *caller, uint64_t callee)
{
	uint64_t found = NO_SITE;

	if (!caller)
		return NO_SITE;
	for (site.pc = caller->address; site.pc < caller->address + caller->size; site.pc++) {
		if (arch->direct_callee(&site) != callee)
			continue;
		if (found != NO_SITE)
			return NO_SITE;
		found = site.pc;
	}
	return found;
}

bool walk_find_hidden_caller(struct walk *walk, const struct frame_site *next,
			     struct frame_site *hidden)
{
	const struct step_key *own = &walk->place.key;
	struct object *object = object_store_get(walk->cache->store, own->module);
	struct code_site site = {.pc = next->key.address};

	if (walk->frames->count < 2 || next->key.module != own->module ||
	    !object_code(object, site.pc, &site.code))
		return false;

	const struct frame *below = array_last(walk->frames) - 1;
	const struct symbol *switcher = object_find_function(object, own->address - 1);
	uint64_t callee = walk->arch->direct_callee(&site);

	if (!switcher || (!callee && below->module != own->module))
		return false;

	const struct symbol *clue =
		object_find_function(object, callee ? callee : below->address - below->is_return);
	uint64_t facts[] = {own->module, switcher->address, clue ? clue->address : 0, !callee};
	uint64_t key = hash_bytes(facts, sizeof(facts), 0);

	if (!map_get(&walk->cache->hidden_callers, key))
		map_set(&walk->cache->hidden_callers, key,
			find_only_call(walk->arch, site,
				       callee ? clue : owner_of_closure(object, clue),
				       switcher->address));
	hidden->key = *own;
	hidden->key.address = map_get(&walk->cache->hidden_callers, key);
	if (hidden->key.address == NO_SITE)
		return false;
	hidden->step = step_cache_find(walk->cache, &hidden->key);
	return true;
}
