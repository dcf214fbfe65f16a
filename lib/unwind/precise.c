/*
 * A precise event gives the exact pc, but the registers and the chain of the interrupt, which came
 * some instructions later and maybe in another function.
 */
#include <string.h>

#include "lib/unwind/walk.h"

/* An interrupt within so many bytes is at most one call or return away. */
#define SHORT_SKID 128

enum likeness {
	SAME_FUNCTION,
	OTHER_FUNCTION,
	NO_EXTENT,
};

static enum likeness compare_functions(struct object_store *store, const struct frame *exact,
				       const struct frame *later)
{
	uint64_t a, b;

	if (!exact->module || exact->module != later->module)
		return OTHER_FUNCTION;
	if (!object_store_elf_vaddr(store, exact->module, exact->address, &a) ||
	    !object_store_elf_vaddr(store, later->module, later->address - later->is_return, &b))
		return NO_EXTENT;

	const struct symbol *function =
		object_find_function(object_store_get(store, exact->module), a);

	return function && b - function->address < function->size ? SAME_FUNCTION : OTHER_FUNCTION;
}

/* Then only the first caller is in doubt. */
static bool is_near_without_extent(struct object_store *store, const struct frame *exact,
				   const struct frames *frames)
{
	return frames->count > 2 && compare_functions(store, exact, frames->items) == NO_EXTENT &&
	       frames->items[0].address - exact->address + SHORT_SKID < 2 * SHORT_SKID;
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
		if (compare_functions(walk->cache->store, &exact, &frames->items[i]) ==
		    SAME_FUNCTION) {
			frames->count -= i;
			memmove(frames->items, frames->items + i, frames->count * sizeof(exact));
			exact.sp = frames->items[0].sp;
			frames->items[0] = exact;
			return end;
		}
	}
	if (is_near_without_extent(walk->cache->store, &exact, frames)) {
		frames->items[0] = exact;
		frames->items[1] = (struct frame){0};
	} else {
		frames->count = 0;
		array_push(frames, exact);
	}
	return end == STACK_NOT_RECORDED || end == STACK_NO_FILE ? end : STACK_CALLER_SKIPPED;
}
