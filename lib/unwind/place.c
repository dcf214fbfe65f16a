/* From addresses to frames. */
#include "lib/unwind/walk.h"
#include "model/generated_code.h"

uint32_t walk_generated_module(const struct walk *walk, uint32_t module, uint64_t pc,
			       bool is_return)
{
	struct generated_code *generated =
		recording_module(walk->cache->recording, module)->generated;

	return generated ? generated->locate(generated, pc, is_return, walk->sample->time) : module;
}

bool walk_locate(struct walk *walk, uint64_t pc, enum code_mode mode, bool is_return,
		 struct frame_site *place)
{
	const struct mapping *mapping = walk->last_mapping;

	if (!mapping || pc < mapping->start || pc >= mapping->end) {
		mapping = address_space_find(walk->space, pc);
		if (!mapping || !mapping->executable || !mapping->module)
			return false;
		walk->last_mapping = mapping;
	}
	place->key = (struct step_key){.arch = walk->arch,
				       .module = mapping->module,
				       .address = pc - mapping->bias,
				       .mode = mode,
				       .is_return = is_return};
	place->step = step_cache_find(walk->cache, &place->key);
	if (place->step->kind == STEP_JIT)
		place->key.module = walk_generated_module(walk, mapping->module, pc, is_return);
	return true;
}

uint64_t walk_strip(const struct walk *walk, uint64_t saved, enum code_mode *mode)
{
	uint64_t pc = walk->arch->strip_return_address(saved, mode);

	if (walk->arch->id != ARCH_AARCH64 || !walk->space->count)
		return pc;
	/* A signature fills the bits above the kernel's addresses, which may have as few as 39. */
	return pc & UINT64_MAX >> __builtin_clzll((array_last(walk->space)->end - 1) | 1ULL << 38);
}

bool walk_locate_return(struct walk *walk, uint64_t saved, struct frame_site *place, uint64_t *pc)
{
	enum code_mode mode = MODE_UNKNOWN;

	*pc = walk_strip(walk, saved, &mode);
	if (!walk_locate(walk, *pc, mode, true, place))
		return false;

	const struct step *step = place->step;

	return step->is_return_site || step->is_signal_frame || step->kind == STEP_FIRST_FRAME ||
	       step->kind == STEP_NO_FILE;
}

const struct step *walk_step_as(struct walk *walk, const struct frame_site *place,
				enum code_mode mode, bool ignores_cfi)
{
	struct step_key key = place->key;

	key.mode = mode;
	key.ignores_cfi = ignores_cfi;
	return step_cache_find(walk->cache, &key);
}

const struct step *walk_step_without_unknown_fp(struct walk *walk, const struct step *step,
						enum code_mode mode)
{
	struct step_key key = walk->place.key;

	if (step->cfa.kind != SAVED_IN_REGISTER ||
	    register_is_known(&walk->registers, step->cfa.base) || walk->sp_is_bound ||
	    (!walk->unwound_sp && __builtin_popcountll(walk->sample->registers.mask) > 2))
		return step;
	key.mode = mode;
	key.lacks_fp = true;

	const struct step *by_sp = step_cache_find(walk->cache, &key);

	return by_sp->kind == STEP_RULE ? by_sp : step;
}

enum stack_end walk_choose_mode(enum stack_end arm, struct caller *caller, enum stack_end thumb,
				const struct caller *as_thumb)
{
	if (is_refuted(thumb))
		return arm;
	if (is_refuted(arm)) {
		if (!thumb)
			*caller = *as_thumb;
		return thumb;
	}
	if (arm != thumb || (!arm && (caller->pc != as_thumb->pc || caller->sp != as_thumb->sp)))
		return STACK_NO_RULE;
	return arm;
}

bool walk_add_frame(struct walk *walk, const struct frame_site *place)
{
	const struct step *step = place->step;

	if (walk->frames->count >= walk->max_frames)
		return false;
	array_push(walk->frames,
		   (struct frame){.address = place->key.address,
				  .module = place->key.module,
				  .is_return = place->key.is_return && step->is_return_site &&
					       (!step->is_signal_frame || step->is_go)});
	walk->place = *place;
	walk->reached_start_up |= step->is_start_up;
	return true;
}
