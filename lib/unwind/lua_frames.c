/*
 * LuaJIT's interpreter has one frame, in which its traces run too. That has its return address at
 * the top, and is always entered by a direct call.
 */
#include "lib/unwind/calls.h"
#include "object/cfi.h"

/* With what a trace and its exit add. */
#define LARGEST_FRAME 2304

/* The start of the code that one entry of the unwind tables describes; 0 if there is none. */
static uint64_t start_of_entry(const struct walk *walk, struct object *object, uint64_t address)
{
	struct code_site site = {.pc = address};

	if (!walk->arch->start_of_table_entry) {
		const struct symbol *function = object_find_function(object, address);

		return function ? function->address : 0;
	}
	object_exception_tables(object, &site);
	return walk->arch->start_of_table_entry(&site);
}

static bool calls_own_code(struct walk *walk, const struct frame_site *place)
{
	const struct step_key *own = &walk->place.key;

	if (place->key.module != own->module)
		return false;

	struct object *object = object_store_get(walk->cache->store, own->module);
	uint64_t start = start_of_entry(walk, object, own->address - own->is_return);

	return start &&
	       start == start_of_entry(walk, object, walk_direct_target(walk, &place->key));
}

enum stack_end walk_leave_lua_frame(struct walk *walk, struct caller *caller)
{
	const struct arch *arch = walk->arch;
	bool is_trace = walk->place.step->kind == STEP_JIT;
	/* Only the exit from a trace leaves sp unaligned. */
	int word = arch->word_size, stride = is_trace ? 2 * word : word;

	for (int size = SMALLEST_LUA_FRAME; size <= LARGEST_FRAME; size += stride) {
		struct frame_site place;
		uint64_t saved, pc;

		if (!walk_read(walk, walk->registers.value[arch->sp] + size - word, word, &saved))
			return walk->read_failure;
		if (!walk_locate_return(walk, saved, &place, &pc) ||
		    !place.step->follows_direct_call ||
		    (!is_trace && !calls_own_code(walk, &place)))
			continue;

		struct frame_rule rule = rule_without_registers(arch, arch->sp, size);

		if (word == 8)
			rule.registers[arch->fp] = saved_at_cfa(-2 * word);
		return walk_find_caller(walk, step_cache_compile(walk->cache, arch, &rule), caller);
	}
	return STACK_NO_RULE;
}
