/*
 * A precise event gives the exact pc, but the registers and the chain of the interrupt, which came
 * some instructions later and maybe in another function.
 */
#include <string.h>

#include "lib/unwind/walk.h"

static bool in_one_function(struct object_store *store, const struct frame *exact,
			    const struct frame *later)
{
	uint64_t a, b;

	if (!exact->module || exact->module != later->module)
		return false;
	if (!object_store_elf_vaddr(store, exact->module, exact->address, &a) ||
	    !object_store_elf_vaddr(store, later->module, later->address - later->is_return, &b))
		return !later->is_return && skid_is_short(exact->address, later->address);

	struct object *object = object_store_get(store, exact->module);
	const struct symbol *function = object_find_function(object, a);

	return function && b - function->address < function->size;
}

enum stack_end walk_move_to_exact_pc(struct walk *walk, enum stack_end end)
{
	uint64_t pc = walk->sample->ip;
	const struct mapping *mapping = address_space_find(walk->space, pc);
	struct frame exact = {.address = mapping ? pc - mapping->bias : pc,
			      .module = mapping ? mapping->module : 0};
	struct frames *frames = walk->frames;

	/* The interrupt came in the same function, or in one that it had just called. */
	for (size_t i = 0; i < MIN(frames->count, 2); i++) {
		if (in_one_function(walk->cache->store, &exact, &frames->items[i])) {
			frames->count -= i;
			memmove(frames->items, frames->items + i, frames->count * sizeof(exact));
			exact.sp = frames->items[0].sp;
			frames->items[0] = exact;
			return end;
		}
	}
	frames->count = 0;
	array_push(frames, exact);
	return end == STACK_NOT_RECORDED || end == STACK_NO_FILE ? end : STACK_CALLER_SKIPPED;
}
