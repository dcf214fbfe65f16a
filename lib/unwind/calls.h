/* Who calls whom, as the code shows it. It proves frames whose return addresses are not at hand. */
#pragma once

#include "lib/unwind/walk.h"

struct code_function {
	uint32_t module;
	struct object *object;
	const struct symbol *symbol;
};

bool walk_function_at(const struct walk *walk, uint32_t module, uint64_t address,
		      struct code_function *function);

/* Where in its own module the direct call that returns there goes; 0 if there is none. */
uint64_t walk_direct_target(const struct walk *walk, const struct step_key *site);

/* The function at that target, past any PLT stub. */
bool walk_find_callee(struct walk *walk, const struct step_key *site, struct code_function *callee);

/*
 * Where `caller`'s call of `callee` returns, if it has just one. A call of a function with
 * `other_name`, unless that is NULL, counts the same.
 */
bool walk_find_only_call(struct walk *walk, const struct code_function *caller,
			 const struct code_function *callee, const char *other_name,
			 struct frame_site *site);

static inline bool is_same_function(const struct code_function *a, const struct code_function *b)
{
	return a->module == b->module && a->symbol->address == b->symbol->address;
}

static inline bool function_is_named(const struct code_function *function, const char *name)
{
	return function->symbol->name && !strcmp(function->symbol->name, name);
}

/* The function of the outermost frame so far. */
static inline bool walk_own_function(const struct walk *walk, struct code_function *function)
{
	const struct step_key *own = &walk->place.key;

	return walk_function_at(walk, own->module, own->address - own->is_return, function);
}

/* That of the frame so many calls further in. */
static inline bool walk_inner_function(const struct walk *walk, size_t calls,
				       struct code_function *function)
{
	const struct frame *frame =
		calls < walk->frames->count ? array_last(walk->frames) - calls : NULL;

	return frame &&
	       walk_function_at(walk, frame->module, frame->address - frame->is_return, function);
}
